#!/bin/sh
# pi.sh PART PARTS: prints one part of the integral of 4 / (1 + x^2) from 0 to 1, which is pi.
awk -v part="$1" -v parts="$2" 'BEGIN {
  steps = 2000000
  for (i = (part - 1) * steps; i < part * steps; i++) sum += 4 / (1 + ((i + 0.5) / (parts * steps)) ^ 2)
  printf "%.15f\n", sum / (parts * steps)
}'
