; Scale, then translate. Each lane multiplies one coordinate, with one partial product on each PE.
.include common.s

.macro load_scale lane
.registers x, s, s_top, s_low, piece
        split_constants
        ld      s, SCALE + lane
        split   s_top, s_low, s
.end

; Passes on x, and then x_low s_low.
.macro scale_lowest lane, from, to
        load_scale lane
        loop
        mov     x|to, from
        lowest_product to, x, s_low
        again
.end

; Passes on x, and then that with x_low s_top added.
.macro scale_low lane, from, to
        load_scale lane
        loop
        mov     x|to, from
        and     piece, x, mask
        mul     piece, piece, s_top
        add     to, piece, from
        again
.end

; Adds x_top s, and passes on the sum and its estimate.
.macro scale_top lane, from, to
.registers x_top, s, s_near, lows, product, estimate
        ld      s, SCALE + lane
        nearest s_near, s
        loop
        sra     x_top, from, 16
        mul     product, x_top, s
        mul     estimate, x_top, s_near
        mov     lows, from
        add     to, product, lows
        sra     lows, lows, 16
        add     to, estimate, lows
        again
.end

.pe 1, 0
        loop
        mov     north, west
        mov     east, west
        mov     south, west
        again

        lanes   scale_lowest, scale_low, scale_top, saturate

.pe 1, 3
        load_offset
        translate north, west, south
