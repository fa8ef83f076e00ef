extends: classic
description: In your turn, draw from anyone you like.
pickup: draw_anyone
