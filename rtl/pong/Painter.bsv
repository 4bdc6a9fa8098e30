// The game's one way into the video RAM: it sweeps a box, a pixel each cycle.
package Painter;

import ConfigReg::*;
import DReg::*;
import Vector::*;

import Court::*;

// pong_pkg.sv repeats these two.
typedef struct {Bool write; Coord y; Coord x; Pixel pixel;} Access deriving (Bits);
typedef struct {
   Coord ballX;
   Coord ballY;
   Coord leftY;
   Coord rightY;
   Score leftScore;
   Score rightScore;
} View deriving (Bits);

typedef enum {Rest, EmptyCourt, Scores, HidePaddles, ShowPaddles, HideBall, ShowBall, LookAhead} Job
   deriving (Bits, Eq);

typedef struct {Coord x; Coord y; Coord lastColumn; Coord lastRow; Pixel pixel;} Box;

interface Painter_IFC;
   method Action start(Job job);  // Waits for the last job to end.
   method Bool done;
   method Access access;
endinterface

// `oldPixel` is what the RAM held at the last cycle's `access`.
module mkPainter#(View view, Coord aheadX, Pixel oldPixel)(Painter_IFC);
   Reg#(Job) job <- mkReg(Rest);
   Reg#(Coord) column <- mkReg(0);
   Reg#(Coord) row <- mkReg(0);
   Reg#(Vector#(9, Pixel)) underBall <- mkConfigRegU;
   Reg#(Bool) saving <- mkDReg(False);
   Reg#(Bool) writing <- mkDReg(False);
   Reg#(Tuple3#(Coord, Coord, Pixel)) target <- mkRegU;

   match {.targetY, .targetX, .targetPixel} = target;

   // The two paddles, or the two scores, take alternate rows of one sweep.
   Bool onRight = lsb(row) == 1;
   Coord pairRow = row >> 1;

   function Box paddles(Pixel pixel) =
      Box {x: paddleColumn(onRight), y: (onRight ? view.rightY : view.leftY) + pairRow,
           lastColumn: paddleWidth - 1, lastRow: 2 * paddleHeight - 1, pixel: pixel};

   function Box ball(Pixel pixel) =
      Box {x: view.ballX - 1, y: view.ballY - 1 + row, lastColumn: 2, lastRow: 2, pixel: pixel};

   Box box = case (job)
      EmptyCourt: Box {x: 0, y: row, lastColumn: 255, lastRow: 255, pixel: emptyCourt(column, row)};
      Scores: Box {x: scoreColumn(onRight), y: scoreRow + pairRow,
                   lastColumn: scoreSize - 1, lastRow: 2 * scoreSize - 1,
                   pixel: scoreAt(onRight ? view.rightScore : view.leftScore, column, pairRow)};
      HidePaddles: paddles(floorPixel);
      ShowPaddles: paddles(onRight ? rightPixel : leftPixel);
      HideBall: ball(underBall[0]);
      ShowBall: ball(ballPixel);
      default: Box {x: aheadX, y: view.ballY, lastColumn: 0, lastRow: 0, pixel: ?};
   endcase;

   (* fire_when_enabled *)
   rule sweep (job != Rest);
      target <= tuple3(box.y, box.x + column, box.pixel);
      writing <= job != LookAhead;
      column <= column == box.lastColumn ? 0 : column + 1;
      if (column == box.lastColumn) row <= row == box.lastRow ? 0 : row + 1;
      if (column == box.lastColumn && row == box.lastRow) job <= Rest;
   endrule

   // Each pixel that the ball replaces comes back a cycle after the write.
   (* fire_when_enabled *)
   rule remember;
      saving <= writing && targetPixel == ballPixel;
      if (saving || job == HideBall) underBall <= shiftInAtN(underBall, oldPixel);
   endrule

   method Action start(Job next) if (job == Rest);
      job <= next;
   endmethod

   method done = job == Rest;
   method access = Access {write: writing, y: targetY, x: targetX, pixel: targetPixel};
endmodule

endpackage
