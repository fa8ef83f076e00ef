extends: classic
description: From Germany. Fifteen pairs of pictures, and Peter on his own.
deck: {rule: pictures, pairs: 15, singles: [Peter]}
removal: none
