// From the XADC's dynamic reconfiguration port (DRP) to the row of the right paddle.
package Knob;

import DReg::*;
import StmtFSM::*;
import Vector::*;

import Court::*;

typedef UInt#(12) Code;
typedef UInt#(9) Degrees;

(* always_ready *)
interface KnobReader_IFC;
   method Bool den;
   method Bool dwe;
   method Bit#(7) daddr;
   method Code level;  // The average of eight readings, once it is over four codes from the last level.
endinterface

(* synthesize *)
module mkKnobReader#(Bool eoc, Bool drdy, Bit#(16) drpData)(KnobReader_IFC);
   Reg#(Bool) unread <- mkReg(False);
   Reg#(Bool) reading <- mkReg(False);
   Reg#(Bool) enable <- mkDReg(False);
   Reg#(Vector#(8, Code)) window <- mkReg(replicate(0));
   Reg#(UInt#(15)) total <- mkReg(0);
   Reg#(Code) steady <- mkReg(0);

   Code average = truncate(total >> 3);
   Int#(13) drift = unpack(pack(extend(average) - extend(steady)));

   rule follow (drift > 4 || drift < -4);
      steady <= average;
   endrule

   // A conversion that ends during an access is read after it.
   rule access;
      Bool starts = unread && !reading;
      Code code = unpack(drpData[15:4]);
      enable <= starts;
      unread <= eoc || (unread && reading);
      reading <= starts || (reading && !drdy);
      if (drdy) begin
         window <= shiftInAtN(window, code);
         total <= total + extend(code) - extend(window[0]);
      end
   endrule

   method den = enable;
   method dwe = False;
   method daddr = 'h14;
   method level = steady;
endmodule

(* always_ready *)
interface KnobConverter_IFC;
   method Coord paddleY;  // Follows `code` within 20 cycles.
endinterface

function Code codeAt(Degrees angle);
   UInt#(16) sixteenths = 162 * extend(angle) + 13107;
   return truncate(sixteenths >> 4);
endfunction

// The angles are ports, which the design ties to its parameters: one model can then be tested with any pair.
(* synthesize *)
module mkKnobConverter#(Degrees startAngle, Degrees spanAngle, Code code)(KnobConverter_IFC);
   // Long division: the remainder is above the quotient, which is shifted in.
   Reg#(UInt#(20)) work <- mkRegU;
   Reg#(UInt#(3)) bitsDone <- mkReg(0);
   Reg#(Coord) result <- mkReg(topRow);

   Code lo = codeAt(startAngle);
   Code hi = codeAt(startAngle + spanAngle);
   Code clamped = min(max(code, lo), hi);

   Action divide = action
      UInt#(13) remainder = truncate(work >> 7);
      Bool fits = remainder >= extend(hi - lo);
      Code rest = truncate(remainder) - (fits ? hi - lo : 0);
      work <= unpack({pack(rest), pack(work)[6:0], pack(fits)});
      bitsDone <= bitsDone + 1;
   endaction;

   FSM fsm <- mkFSM(seq
      work <= extend(lowestPaddle - topRow) * extend(clamped - lo);
      divide;
      while (bitsDone != 0) divide;
      result <= topRow + truncate(work);
   endseq);

   rule again;
      fsm.start;
   endrule

   method paddleY = result;
endmodule

endpackage
