; Emulator workload, heavy in calls and branches: Fibonacci(23) by recursion, 300 times over.
; Prints OK if the last answer is 28,657.
        .ORIG x3000
        LD    R6, STACK
        LD    R5, PASSES
PASS    LD    R0, ARGUMENT
        JSR   FIB
        ADD   R5, R5, #-1
        BRp   PASS
        LD    R0, MINUS_ANSWER
        ADD   R0, R0, R1
        BRnp  STOP
        LD    R0, VERDICT
        STI   R0, CRTDR
STOP    AND   R0, R0, #0
        STI   R0, MCR

; FIB: R1 = Fibonacci(R0). Its frame at R6 holds the return address, R0 and the first term.
FIB     ADD   R1, R0, #-1
        BRp   RECURSE
        ADD   R1, R0, #0
        RET
RECURSE ADD   R6, R6, #3
        STR   R7, R6, #0
        STR   R0, R6, #1
        ADD   R0, R0, #-1
        JSR   FIB
        STR   R1, R6, #2
        LDR   R0, R6, #1
        ADD   R0, R0, #-2
        JSR   FIB
        LDR   R2, R6, #2
        ADD   R1, R1, R2
        LDR   R7, R6, #0
        ADD   R6, R6, #-3
        RET

STACK           .FILL x4000
PASSES          .FILL #300
ARGUMENT        .FILL #23
MINUS_ANSWER    .FILL #-28657
VERDICT         .FILL x4B4F     ; "OK", low byte first
CRTDR           .FILL xF3FF
MCR             .FILL xFFFF
        .END
