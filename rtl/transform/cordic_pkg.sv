// Types and constants of the CORDIC block. Numbers are Q16.16, and angles are radians.
package cordic_pkg;
  localparam int FractionBits = 16;
  localparam int Pi = 205887;  // The largest angle that the block takes.

  typedef logic signed [18:0] angle_t;
  typedef logic signed [17:0] unit_t;  // From -1 to 1.

  typedef struct packed {
    unit_t sin;
    unit_t cos;
  } sin_cos_t;

  // A constant with 32 fraction bits, rounded to `bits` of them.
  function automatic longint round_q32(longint constant, int bits);
    return (constant + (64'sd1 <<< (31 - bits))) >>> (32 - bits);
  endfunction

  localparam longint PiQ32 = 64'sd13493037705;
  localparam longint GainQ32 = 64'sd2608131496;  // The product of cos(atan(2^-i)).

  // atan(2^-i). From i = 11 on it is 2^-i to 32 bits.
  localparam longint AtanQ32[11] = '{
      64'sd3373259426, 64'sd1991351318, 64'sd1052175346, 64'sd534100635, 64'sd268086748, 64'sd134174063,
      64'sd67103403, 64'sd33553749, 64'sd16777131, 64'sd8388597, 64'sd4194303
  };

  function automatic longint get_atan_q32(int i);
    return i < 11 ? AtanQ32[i] : 64'sd1 <<< (32 - i);
  endfunction
endpackage
