; Rotate about any unit axis a, as glRotate does, then translate. Each lane gets the whole vertex, and works
; out one row of the matrix  cos I + (1 - cos) a a' + sin [a]x  and its product with the vertex.
.include common.s
.include cordic.s

; Adds sin times a coordinate of the axis to one entry of the row, and takes it from another.
.macro skew plus, minus, plus_axis, minus_axis
        multiply x, plus_axis, sin
        add     plus, plus, x
        multiply x, minus_axis, sin
        sub     minus, minus, x
.end

.macro row_0
        skew    mz, my, ay, az
        add     mx, mx, cos
.end

.macro row_1
        skew    mx, mz, az, ax
        add     my, my, cos
.end

.macro row_2
        skew    my, mx, ax, ay
        add     mz, mz, cos
.end

.macro pass_low from, to, m_top, m_low
        mov     x|to, from
        low_products to, x, m_top, m_low
.end

; Sends its row down the lane. Then passes on each coordinate, and the products of its low half.
.macro row_low lane, from, to, row
.registers sin, cos, ax, ay, az, mx, my, mz, mx_top, my_top, mz_top, x, weight
        split_constants
        ld      ax, AXIS
        ld      ay, AXIS + 1
        ld      az, AXIS + 2
        ld      weight, AXIS + lane
        mov     sin, from
        mov     cos, from
        li      x, 65536
        sub     x, x, cos
        multiply weight, weight, x
        multiply mx, weight, ax
        multiply my, weight, ay
        multiply mz, weight, az
        row
        mov     to, mx
        mov     to, my
        mov     to, mz
        split   mx_top, mx, mx
        split   my_top, my, my
        split   mz_top, mz, mz
        loop
        pass_low from, to, mx_top, mx
        pass_low from, to, my_top, my
        pass_low from, to, mz_top, mz
        again
.end

.macro row_0_low lane, from, to
        row_low lane, from, to, row_0
.end

.macro row_1_low lane, from, to
        row_low lane, from, to, row_1
.end

.macro row_2_low lane, from, to
        row_low lane, from, to, row_2
.end

; One whole product, and a quarter of its top half's, which cannot wrap.
.macro term from, product, quarter, m, m_quarter
        sra     x_top, from, 16
        mul     product, x_top, m
        mul     quarter, x_top, m_quarter
        add     product, product, from
.end

; Passes on the sum of the three products, and its estimate.
.macro row_top lane, from, to
.registers mx, my, mz, mx_quarter, my_quarter, mz_quarter, x_top, sum, estimate, one, one_quarter
        mov     mx, from
        mov     my, from
        mov     mz, from
        sra     mx_quarter, mx, 2
        sra     my_quarter, my, 2
        sra     mz_quarter, mz, 2
        loop
        term    from, sum, estimate, mx, mx_quarter
        term    from, one, one_quarter, my, my_quarter
        add     sum, sum, one
        add     estimate, estimate, one_quarter
        term    from, one, one_quarter, mz, mz_quarter
        add     to, sum, one
        add     estimate, estimate, one_quarter
        sra     to, estimate, 14
        again
.end

.pe 1, 0
.registers sin, cos, radians
        ld      radians, ANGLE
        cordic  sin, cos, radians
        mov     north|east|south, sin
        mov     north|east|south, cos
        carry   0, west, north|east|south

        lane_0  row_0_low, row_top, saturate, carry
        lane_1  row_1_low, row_top, saturate, carry
        lane_2  row_2_low, row_top, saturate, carry

.pe 1, 3
        load_offset
        translate north, west, south
