extends: classic
description: Everyone wants the maid, since whoever ends with it wins.
scoring: maid_wins
