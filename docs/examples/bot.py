#!/usr/bin/env python3
# A player for any game with a board. Try: ttt play --against easy --player exec:./bot.py
import random
import sys

for line in sys.stdin:
    seat, cells, *moves = line.split()
    playable = [number for number, cell in enumerate(cells, start=1) if cell == "."]
    centres = [number for number in playable if number % 9 == 5]
    print(random.choice(centres or playable), flush=True)
