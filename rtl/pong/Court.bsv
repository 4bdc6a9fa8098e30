// What the video RAM holds, and where.
package Court;

typedef UInt#(8) Coord;
typedef UInt#(4) Score;
typedef Bit#(4) Pixel;

Pixel surroundPixel = 0;
Pixel wallPixel = 1;
Pixel leftPixel = 2;
Pixel rightPixel = 3;
Pixel netPixel = 4;
Pixel scorePixel = 5;
Pixel ballPixel = 7;
Pixel floorPixel = 8;

// The rows between the walls.
Coord topRow = 44;
Coord bottomRow = 211;

Coord paddleWidth = 3;
Coord paddleHeight = 26;
Coord lowestPaddle = bottomRow + 1 - paddleHeight;
function Coord paddleColumn(Bool isRight) = isRight ? 244 : 9;

Coord scoreSize = 20;
Coord scoreRow = 52;
function Coord scoreColumn(Bool isRight) = isRight ? 140 : 88;

function Pixel emptyCourt(Coord x, Coord y);
   Bool dash = pack(y)[2] == pack(y)[1];
   if (y < topRow - 4 || y > bottomRow + 4) return surroundPixel;
   else if (y < topRow || y > bottomRow) return wallPixel;
   else return (x == 127 || x == 128) && dash ? netPixel : floorPixel;
endfunction

// A score is five by five cells of four pixels. The first column is the 1 of 10 and 11.
function Pixel scoreAt(Score score, Coord x, Coord y);
   Bit#(15) digit = case (score)
      0, 10: 'b111_101_101_101_111;
      2: 'b111_001_111_100_111;
      3: 'b111_001_111_001_111;
      4: 'b101_101_111_001_001;
      5: 'b111_100_111_001_111;
      6: 'b111_100_111_101_111;
      7: 'b111_001_001_001_001;
      8: 'b111_101_111_101_111;
      9: 'b111_101_111_001_111;
      default: 'b010_010_010_010_010;
   endcase;
   Bit#(3) stripe = case (pack(y)[4:2])
      0: digit[14:12];
      1: digit[11:9];
      2: digit[8:6];
      3: digit[5:3];
      default: digit[2:0];
   endcase;
   Bit#(5) cells = reverseBits({pack(score >= 10), 1'b0, stripe});
   return cells[pack(x)[4:2]] == 1 ? scorePixel : floorPixel;
endfunction

endpackage
