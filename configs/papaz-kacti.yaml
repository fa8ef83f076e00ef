extends: classic
description: From Turkey. One king is left in, pairs lie face up, and play goes to the right.
direction: anticlockwise
removal: {rank: K, count: 3}
pairing: {discards: face_up}
