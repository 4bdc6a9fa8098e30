// The rules of Pong, played out in the video RAM.
package Game;

import DReg::*;
import StmtFSM::*;

import Court::*;
import Painter::*;

typedef struct {Bool left; Bool right;} Sides deriving (Bits);

// The most notable thing in a step. Its number is the code of its sound.
typedef enum {Quiet, Serve, Hit, Wall, Out} Outcome deriving (Bits, Eq);

(* always_ready *)
interface Game_IFC;
   method Access access;
   method Bool draw;   // `random` has been used.
   method Bool ready;  // The court has been painted.
   method View view;
   // These four last for the one cycle that ends a step.
   method Bool step;
   method Sides hit;
   method Sides miss;
   method Outcome sound;
endinterface

// `oldPixel` is what the RAM held at the last cycle's `access`.
(* synthesize *)
module mkGame#(parameter Score winningScore, Bool tick, Coord knob, Pixel oldPixel, Bit#(11) random)(Game_IFC);
   // The ball starts out on the right, so the first step serves to the player.
   Reg#(Coord) ballX <- mkReg(255);
   Reg#(Coord) ballY <- mkReg(128);
   Reg#(Bool) goesRight <- mkReg(True);
   Reg#(Bool) goesDown <- mkRegU;
   Reg#(Bool) steep <- mkRegU;
   Reg#(UInt#(2)) third <- mkReg(0);
   Reg#(UInt#(4)) hits <- mkRegU;
   Reg#(Coord) leftY <- mkReg(115);
   Reg#(Coord) rightY <- mkReg(115);
   Reg#(Score) leftScore <- mkReg(0);
   Reg#(Score) rightScore <- mkReg(0);
   Reg#(Outcome) outcome <- mkRegU;
   Reg#(UInt#(6)) ticksLeft <- mkRegU;
   Reg#(Bool) painted <- mkReg(False);
   Reg#(Tuple4#(Bool, Sides, Sides, Outcome)) pulses <- mkDReg(unpack(0));
   PulseWire drawn <- mkPulseWire;

   function Coord moved(Coord from, Bool forward) = from + (forward ? 1 : 255);
   Bool isOut = ballX == 0 || ballX == 255;
   View now = View {ballX: ballX, ballY: ballY, leftY: leftY, rightY: rightY,
                    leftScore: leftScore, rightScore: rightScore};

   Painter_IFC painter <- mkPainter(now, moved(ballX, goesRight), oldPixel);

   Action aimAtRandom = action
      steep <= random[0] == 1;
      goesDown <= random[1] == 1;
      drawn.send;
   endaction;

   Action serve = action
      ballX <= 128;
      ballY <= 64 + extend(unpack(random[10:4]));
      aimAtRandom;
      hits <= 0;
      outcome <= Serve;
      if (leftScore == winningScore || rightScore == winningScore) begin
         leftScore <= 0;
         rightScore <= 0;
      end
   endaction;

   Action moveInY = action
      Bool climbs = steep || third == 2;
      Bool bounces = climbs && ballY == (goesDown ? bottomRow : topRow);
      third <= third == 2 ? 0 : third + 1;
      goesDown <= goesDown != bounces;
      if (climbs) ballY <= moved(ballY, goesDown != bounces);
      outcome <= bounces ? Wall : Quiet;
   endaction;

   Action moveInX = action
      Bool returned = oldPixel == (goesRight ? rightPixel : leftPixel);
      UInt#(5) paddleRow = truncate(ballY - rightY);
      ballX <= moved(ballX, goesRight != returned);
      if (returned) begin
         goesRight <= !goesRight;
         outcome <= Hit;
         if (hits != 9) hits <= hits + 1;
         if (goesRight) begin
            steep <= paddleRow < 6 || paddleRow >= 20;
            goesDown <= paddleRow >= 13;
         end
         else aimAtRandom;
      end
   endaction;

   Action judge = action
      if (isOut) begin
         outcome <= Out;
         if (goesRight) leftScore <= leftScore + 1;
         else rightScore <= rightScore + 1;
      end
   endaction;

   Action movePaddles = action
      Bool dozes = random[3:2] == 0 && !goesRight && ballX < 64;
      Coord middle = leftY + 13;
      Bool sinks = ballY > middle;
      if (!dozes && ballY != middle && leftY != (sinks ? lowestPaddle : topRow)) leftY <= moved(leftY, sinks);
      rightY <= knob;
   endaction;

   // A hit has just turned the ball away from its paddle. A miss has not.
   Action report = action
      pulses <= tuple4(True, Sides {left: outcome == Hit && goesRight, right: outcome == Hit && !goesRight},
                       Sides {left: ballX == 0, right: ballX == 255}, outcome);
      ticksLeft <= isOut ? 60 : hits < 5 ? 4 : hits < 9 ? 3 : 2;
   endaction;

   function Action whenPainted(Action next) = when(painter.done, next);
   function Action andPaint(Action first, Job job) = action first; painter.start(job); endaction;

   // Plain actions separate the branch and the loops: StmtFSM multiplies out conditions that follow each other.
   FSM fsm <- mkFSM(seq
      painter.start(EmptyCourt);
      whenPainted(painted._write(True));
      while (True) seq
         if (isOut) andPaint(serve, Scores);
         else seq
            painter.start(HideBall);
            andPaint(moveInY, LookAhead);
            await(painter.done);
            moveInX;
            andPaint(judge, isOut ? Scores : Rest);
         endseq
         painter.start(HidePaddles);
         andPaint(movePaddles, ShowPaddles);
         painter.start(isOut ? Rest : ShowBall);
         whenPainted(report);
         while (ticksLeft != 0) when(tick, ticksLeft._write(ticksLeft - 1));
         noAction;
      endseq
   endseq);

   rule switchOn;
      fsm.start;
   endrule

   method access = painter.access;
   method draw = drawn;
   method ready = painted;
   method view = now;
   method step = tpl_1(pulses);
   method hit = tpl_2(pulses);
   method miss = tpl_3(pulses);
   method sound = tpl_4(pulses);
endmodule

endpackage
