; The composite about z on one PE: the baseline for the array's speed-up. It gives the same words as scale.s
; with rotate.s. Other PEs compute the sine and cosine beforehand and carry its results away, at no cost to it.
;
; A vertex that is too small to saturate anywhere takes a short path: 10 instructions to scale a coordinate,
; 1 to test its size, 28 to rotate and translate x and y, and 3 for what is left.
.include common.s
.include cordic.s

.define SIN, 16
.define COS, 17

; x arrives with `lift` added. That leaves its low half unchanged, and adds a constant to the product.
.macro fast_scale x, s_top, s_low
        lowest_product part, x, s_low
        sra     piece, x, 16
        mul     piece, piece, s_low
        add     part, part, piece
        mul     x, x, s_top
        add     x, x, part
.end

.macro fast_row a, a_bias, b, b_bias, offset
        mul     part, x, a
        add     part, part, a_bias
        srl     part, part, 16
        mul     piece, x_top, a
        add     part, part, piece
        mul     piece, y, b
        add     piece, piece, b_bias
        srl     piece, piece, 16
        add     part, part, piece
        mul     piece, y_top, b
        add     part, part, piece
        add     east, part, offset
.end

; Accumulates the magnitude bits of `value` in `bits`.
.macro gather bits, value
        sra     part, value, 31
        xor     part, part, value
        or      bits, bits, part
.end

.macro wide_product sum, estimate, x, s
        split   s_top, s_low, s
        low_products lows, x, s_top, s_low
        sra     piece, x, 16
        mul     sum, piece, s
        add     sum, sum, lows
        nearest estimate, s
        mul     estimate, estimate, piece
        sra     lows, lows, 16
        add     estimate, estimate, lows
.end

.macro saturate_sum fits
        count_wraps wraps, sum, estimate
        beq     wraps, 0, fits
        limit   sum, wraps
fits:
.end

.pe 0, 0
.registers sin, cos, radians
        ld      radians, ANGLE
        cordic  sin, cos, radians
        mov     south, sin
        mov     south, cos

.pe 1, 0
.registers x, y, z, lift, part, piece, x_top, y_top, bound, x_excess, y_excess
.registers sx_top, sx, sy_top, sy, sz_top, sz, dx, dy, dz, cos, sin, minus_sin, cos_bias, sin_bias, minus_bias
        st      north, SIN
        st      north, COS
prepare:
        split_constants
        ld      sx, SCALE
        ld      sy, SCALE + 1
        ld      sz, SCALE + 2
        load_offset
; Small is within `bound` either way: the scaled vertex then stays within 2^29, if the offset is within 2^30.
        li      x, 0
        gather  x, sx
        gather  x, sy
        gather  x, sz
        li      y, 0
        gather  y, dx
        gather  y, dy
        gather  y, dz
        srl     y, y, 30
        xor     bound, y, 1
        shl     bound, bound, 14
halve:  srl     bound, bound, 1
        srl     x, x, 1
        blt     half, x, halve
; Adding `lift` moves the small numbers to the bottom of the range, so that one comparison finds them.
        sub     piece, bound, half
        shl     lift, piece, 16
        shl     bound, bound, 16
        add     bound, bound, lift
        mul     x_excess, piece, sx
        mul     y_excess, piece, sy
        mul     piece, piece, sz
        sub     dz, dz, piece
        split   sx_top, sx, sx
        split   sy_top, sy, sy
        split   sz_top, sz, sz
        ld      sin, SIN
        ld      cos, COS
        mul     minus_sin, sin, -1
        get_bias cos_bias, part, cos
        sub     dx, dx, part
        sub     dy, dy, part
        get_bias minus_bias, part, minus_sin
        sub     dx, dx, part
        get_bias sin_bias, part, sin
        sub     dy, dy, part

        loop
        add     x, west, lift
        bge     x, bound, large_x
        add     y, west, lift
        bge     y, bound, large_y
        add     z, west, lift
        bge     z, bound, large_z
        fast_scale x, sx_top, sx
        fast_scale y, sy_top, sy
        sub     x, x, x_excess
        sub     y, y, y_excess
        split   x_top, x, x
        split   y_top, y, y
        fast_row cos, cos_bias, minus_sin, minus_bias, dx
        fast_row sin, sin_bias, cos, cos_bias, dy
        fast_scale z, sz_top, sz
        add     east, z, dz
        again

; The long path takes over every register but the first four.
.forget
.registers x, y, z, lift, lane, s, s_top, s_low, lows, sum, estimate, wraps, a, b, one, one_estimate, piece
large_x:
        add     y, west, lift
large_y:
        add     z, west, lift
large_z:
        split_constants
        li      lane, 0
scale:  add     s, lane, SCALE
        ld      s, s
        sub     x, x, lift
        wide_product sum, estimate, x, s
        saturate_sum scaled
        mov     x, y
        mov     y, z
        mov     z, sum
        add     lane, lane, 1
        blt     lane, 3, scale

        ld      a, COS
        ld      b, SIN
        mul     b, b, -1
        li      lane, OFFSET
rotate: wide_product sum, estimate, x, a
        wide_product one, one_estimate, y, b
        add     sum, sum, one
        add     estimate, estimate, one_estimate
        saturate_sum rotated
        ld      s, lane
        adds    east, sum, s
        ld      a, SIN
        ld      b, COS
        add     lane, lane, 1
        blt     lane, OFFSET + 2, rotate
        ld      s, lane
        adds    east, z, s
        jump    prepare
.pe 1, 1
        carry   1, west, east
.pe 1, 2
        carry   1, west, east
.pe 1, 3
        carry   1, west, east
