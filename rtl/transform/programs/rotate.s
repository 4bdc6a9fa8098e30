; Rotate about a principal axis, then translate. Call the two coordinates that turn u and v. Lanes 0 and 1
; each get both, and compute a u + b v for a row (a, b) of the matrix. Lane 2 carries the third coordinate.
.include common.s
.include cordic.s

; Starts each PE of lanes 0 and 1. The row comes down the lane ahead of the vertices.
.macro receive_row from, a_to, b_to
.registers f, other, bias, excess, x, part, product
        split_constants
        mov     a_to, from
        mov     b_to, from
        get_bias bias, excess, f
.end

; -1 times the most negative number is one too large for a word. So a product by -1 lends 1 to the other
; product of its row, which is then tiny.
.macro lend
        li      part, -65536
        bne     f, part, not_lender
        add     excess, excess, 1
not_lender:
        bne     other, part, not_borrower
        sub     excess, excess, 1
not_borrower:
.end

; Gets x and one more word. Passes both on, and then the product of x's low half.
.macro low_half from, to
        loop
        mov     x|to, from
        and     part, x, mask
        mov     to, from
        mul     part, part, f
        add     part, part, bias
        srl     to, part, 16
        again
.end

; Gets those three words. Leaves the middle one in `middle`, and x f in `to`.
.macro top_half from, middle, to
        sra     x, from, 16
        mul     product, x, f
        mov     middle, from
        sub     product, product, excess
        add     to, product, from
.end

.macro u_low lane, from, to
        receive_row from, f|to, other|to
        low_half from, to
.end

.macro u_top lane, from, to
        receive_row from, f|to, other|to
        lend
        loop
        top_half from, to, to
        again
.end

.macro v_low lane, from, to
        receive_row from, other|to, f|to
        low_half from, to
.end

.macro v_top lane, from, to
        receive_row from, other, f
        lend
        loop
        top_half from, part, product
        adds    to, part, product
        again
.end

.macro distribute x_to, y_to, z_to
        loop
        mov     x_to, west
        mov     y_to, west
        mov     z_to, west
        again
.end

.pe 1, 0
.registers sin, cos, radians, about
        ld      radians, ANGLE
        cordic  sin, cos, radians
        ld      about, PRINCIPAL
        bne     about, 1, rows
        mul     sin, sin, -1            ; About y, z turns toward x, but x comes first.
rows:   mov     north, cos
        mov     east, sin
        mul     north, sin, -1
        mov     east, cos
        beq     about, 0, about_x
        beq     about, 1, about_y
        distribute north|east, north|east, south
about_x:
        distribute south, north|east, north|east
about_y:
        distribute north|east, south, north|east

        lane_0  u_low, u_top, v_low, v_top
        lane_1  u_low, u_top, v_low, v_top
        lane_2  carry, carry, carry, carry

.pe 1, 3
.registers about
        load_offset
        ld      about, PRINCIPAL
        beq     about, 0, about_x
        beq     about, 1, about_y
        translate north, west, south
about_x:
        translate south, north, west
about_y:
        translate north, south, west
