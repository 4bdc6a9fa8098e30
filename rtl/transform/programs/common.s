; What the programs share: the parameter block, the lanes through a cluster, and the split multiply.
; Numbers are Q16.16.

; The host writes the parameters into the entry PE's RAM (row 1, column 0), where any PE can load them.
.define PARAMETERS, -2048 + 4 * 128
.define SCALE,      PARAMETERS          ; x, y, z
.define OFFSET,     PARAMETERS + 3      ; x, y, z
.define ANGLE,      PARAMETERS + 6
.define PRINCIPAL,  PARAMETERS + 7      ; 0, 1 or 2 for x, y or z
.define AXIS,       PARAMETERS + 8      ; x, y, z

; Three lanes lead from the entry PE to the exit PE, one for each coordinate. A lane's roles take its index
; and the links that it comes from and goes to.
;
;          0a - 0b - 0c - 0d
;          |              |
;     -> entry - 1a  1d - exit ->
;          |     |   |    |
;          2a    1b -1c   carry
;          |              |
;          2b - 2c - 2d - carry
.macro lane_0 first, second, third, fourth
.pe 0, 0
        first   0, south, east
.pe 0, 1
        second  0, west, east
.pe 0, 2
        third   0, west, east
.pe 0, 3
        fourth  0, west, south
.end

.macro lane_1 first, second, third, fourth
.pe 1, 1
        first   1, west, south
.pe 2, 1
        second  1, north, east
.pe 2, 2
        third   1, west, north
.pe 1, 2
        fourth  1, south, east
.end

.macro lane_2 first, second, third, fourth
.pe 2, 0
        first   2, north, south
.pe 3, 0
        second  2, north, east
.pe 3, 1
        third   2, west, east
.pe 3, 2
        fourth  2, west, east
.pe 3, 3
        carry   2, west, north
.pe 2, 3
        carry   2, south, north
.end

.macro lanes first, second, third, fourth
        lane_0  first, second, third, fourth
        lane_1  first, second, third, fourth
        lane_2  first, second, third, fourth
.end

.macro carry lane, from, to
        loop
        mov     to, from
        again
.end

; The exit PE's loop: the three lanes' words, moved by the offset.
.macro load_offset
.registers dx, dy, dz
        ld      dx, OFFSET
        ld      dy, OFFSET + 1
        ld      dz, OFFSET + 2
.end

.macro translate x_from, y_from, z_from
        loop
        adds    east, x_from, dx
        adds    east, y_from, dy
        adds    east, z_from, dz
        again
.end

; The split multiply. Each number has a signed top half and an unsigned low half, and rounded to nearest
;
;     x s = x_top s + x_low s_top + (x_low s_low + half >> 16)
;
; which is exact in its low 32 bits.
.macro split_constants
.registers mask, half
        li      mask, 0xffff
        li      half, 0x8000
.end

.macro split top, low, whole
        sra     top, whole, 16
        and     low, whole, mask
.end

; The product of the low halves. It leaves x's in `piece`.
.macro lowest_product to, x, s_low
.registers piece, part
        and     piece, x, mask
        mul     part, piece, s_low
        add     part, part, half
        srl     to, part, 16
.end

; Both products of x's low half.
.macro low_products to, x, s_top, s_low
        lowest_product part, x, s_low
        mul     piece, piece, s_top
        add     to, piece, part
.end

; All of it on one PE, for a product that is known to fit.
.macro multiply to, x, s
.registers factor_top, factor_low
        split   factor_top, factor_low, s
        low_products part, x, factor_top, factor_low
        sra     piece, x, 16
        mul     piece, piece, s
        add     to, piece, part
.end

; A factor f of at most 1 either way needs no splitting. With this bias for `half`, x_low f is never negative
; and fits 32 bits, and the product comes out too high by `excess`.
.macro get_bias bias, excess, f
        sra     excess, f, 31
        and     excess, excess, mask
        shl     bias, excess, 16
        add     bias, bias, half
.end

; s to the nearest integer: a factor for estimates.
.macro nearest to, s
        sra     to, s, 15
        add     to, to, 1
        sra     to, to, 1
.end

; A sum of products comes as its low 32 bits, and an estimate of its integer part that is off by less than
; 2^15. `wraps` becomes the number of times that it has wrapped round.
.macro count_wraps wraps, sum, estimate
        sra     wraps, sum, 16
        sub     wraps, estimate, wraps
        add     wraps, wraps, half
        sra     wraps, wraps, 16
.end

; The limit on the side that `wraps` points to.
.macro limit to, wraps
.registers part
        li      part, -1
        srl     part, part, 1
        sra     wraps, wraps, 31
        xor     to, wraps, part
.end

.macro saturate lane, from, to
.registers sum, wraps
        split_constants
        loop
        mov     sum, from
        count_wraps wraps, sum, from
        bne     wraps, 0, too_large
        mov     to, sum
        again
too_large:
        limit   to, wraps
        again
.end
