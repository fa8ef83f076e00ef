extends: classic
description: Whoever offers may push one card up, as bait or as a double bluff.
fan: bluffing
