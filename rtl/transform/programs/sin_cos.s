; The CORDIC program alone: each angle that comes in gives its sine and then its cosine.
.include common.s
.include cordic.s

.pe 1, 0
.registers sin, cos, radians
        loop
        mov     radians, west
        cordic  sin, cos, radians
        mov     east, sin
        mov     east, cos
        again
.pe 1, 1
        carry   1, west, east
.pe 1, 2
        carry   1, west, east
.pe 1, 3
        carry   1, west, east
