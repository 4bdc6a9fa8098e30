; Sine and cosine by CORDIC, with 20 iterations and 8 guard bits. Needs common.s.

.define ARCTANGENTS, 32
.define ITERATIONS,  20
.define CONSTANTS,   ARCTANGENTS + ITERATIONS

; `angle` is any Q16.16 number of radians, and is overwritten.
.macro cordic sin, cos, angle
.registers turns, left, step, index, t
; atan(2^-i), then the gain, a quarter turn and a half turn, with 24 fraction bits.
.data ARCTANGENTS,      13176795, 7778716, 4110060, 2086331, 1047214, 524117, 262123, 131069, 65536, 32768
.data ARCTANGENTS + 10, 16384, 8192, 4096, 2048, 1024, 512, 256, 128, 64, 32
.data CONSTANTS,        10188014, 26353589, 52707179
; The largest angle, and a whole turn with 16 more fraction bits in the next word.
.data CONSTANTS + 3,    205887, 411774, 54545

; Subtract whole turns, counting up from an estimate that is never too high.
        sra     turns, angle, 16
        li      t, 10430                ; 1 / (2 pi)
        mul     turns, turns, t
        sra     turns, turns, 16
unwind: ld      t, CONSTANTS + 5
        mul     t, t, turns
        sra     t, t, 15
        add     t, t, 1
        sra     t, t, 1
        sub     left, angle, t
        ld      t, CONSTANTS + 4
        mul     t, t, turns
        sub     left, left, t
        add     turns, turns, 1
        ld      t, CONSTANTS + 3
        blt     t, left, unwind

; Fold into a quarter turn either way. Sine and cosine change sign over half a turn.
        shl     left, left, 8
        ld      cos, CONSTANTS
        li      sin, 0
        li      index, 0
        sra     angle, left, 31
        or      angle, angle, 1         ; From here on, the sign of the residual.
        mul     step, left, angle
        ld      t, CONSTANTS + 1
        bge     t, step, turn
        ld      t, CONSTANTS + 2
        mul     t, t, angle
        sub     left, left, t
        mul     cos, cos, -1

turn:   sra     t, cos, index
        sra     step, sin, index
        add     turns, index, ARCTANGENTS
        ld      turns, turns
        add     index, index, 1
        blt     left, 0, clockwise
        sub     cos, cos, step
        add     sin, sin, t
        sub     left, left, turns
        jump    turned
clockwise:
        add     cos, cos, step
        sub     sin, sin, t
        add     left, left, turns
turned: blt     index, ITERATIONS, turn

        add     sin, sin, 128
        sra     sin, sin, 8
        add     cos, cos, 128
        sra     cos, cos, 8
.end
