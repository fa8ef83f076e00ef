extends: classic
description: From the Philippines. Nobody knows which card was taken out.
removal: random
