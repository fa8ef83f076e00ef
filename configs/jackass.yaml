extends: classic
description: The English game with an odd jack in place of the odd queen.
removal: {rank: J}
