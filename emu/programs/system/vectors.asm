; The trap vector table: TRAP n jumps to the address in word n. Word 0 is also the keyboard
; interrupt's vector. A program may overwrite any of them.

        .ORIG x0000
        .BLKW x20 xFD00         ; x00 to x1F are illegal
        .FILL x0400             ; x20 GETC
        .FILL x0430             ; x21 OUT
        .FILL x0450             ; x22 PUTS
        .FILL x04A0             ; x23 IN
        .FILL x04E0             ; x24 PUTSP
        .FILL xFD70             ; x25 HALT
        .BLKW xDA xFD00         ; x26 to xFF are illegal
        .END
