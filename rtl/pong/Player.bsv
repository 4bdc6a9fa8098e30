// Plays the WAV files of the sound ROM.
package Player;

import StmtFSM::*;

typedef UInt#(13) Address;

interface Player_IFC;
   method Action play(Bit#(3) code);  // Ready between sounds.
   (* always_ready *) method Address romAddress;
   (* always_ready *) method Int#(16) sample;
endinterface

function Maybe#(Address) fileOf(Bit#(3) code) =
   case (code)
      1: tagged Valid 0;
      2: tagged Valid 1610;
      3: tagged Valid 2510;
      4: tagged Valid 3382;
      default: tagged Invalid;
   endcase;

// `frame` is high as the left/right clock falls. `romByte` is the byte at the last cycle's `romAddress`.
(* synthesize *)
module mkPlayer#(Bool frame, Bit#(8) romByte)(Player_IFC);
   Reg#(Address) address <- mkRegU;
   Reg#(Bit#(64)) header <- mkRegU;
   Reg#(Address) bytesLeft <- mkRegU;
   Reg#(Int#(8)) level <- mkReg(0);

   Bool isData = header[31:0] == 'h61746164;  // "data", little-endian.
   Address size = unpack(header[44:32]);

   Action nextByte = action
      address <= address + 1;
      bytesLeft <= bytesLeft - 1;
   endaction;

   Stmt readHeader = seq
      bytesLeft <= 8;
      while (bytesLeft != 0) seq
         action
            header <= {romByte, header[63:8]};
            nextByte;
         endaction
         noAction;
      endseq
      bytesLeft <= size;
   endseq;

   // Four frames are 16 cycles of 176.4 kHz. (`repeat` would add states that are never reached.)
   Stmt holdSample = seq
      await(frame);
      await(frame);
      await(frame);
      await(frame);
   endseq;

   FSM fsm <- mkFSM(seq
      await(frame);
      while (True) seq
         readHeader;
         if (isData) break;
         address <= address + size + (size & 1);  // Chunks are padded to an even size.
      endseq
      noAction;  // Without it, StmtFSM would multiply out the two conditions.
      while (bytesLeft != 0) seq
         action
            level <= unpack(romByte ^ 'h80);
            nextByte;
         endaction
         holdSample;
      endseq
      level <= 0;
   endseq);

   method Action play(Bit#(3) code) if (fsm.done);
      if (fileOf(code) matches tagged Valid .start) begin
         address <= start + 12;  // Past "RIFF", the size and "WAVE".
         fsm.start;
      end
   endmethod

   method romAddress = address;
   method sample = extend(level) << 7;
endmodule

endpackage
