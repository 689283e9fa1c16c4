# Prints the least seconds that polyCub takes for a Gaussian in a polygon, drawn as regions.py draws them.
set.seed(3)
angles <- 2 * pi * (0:19) / 20
radii <- 100 * runif(20, 0.7, 1)
polygon <- list(list(x = radii * cos(angles), y = radii * sin(angles)))
n <- 300
turn <- runif(n, 0, 2 * pi)
centers <- rbind(cos(turn), sin(turn)) * rep(runif(n, 60, 110), each = 2)
sigma <- runif(n, 5, 30)
iso <- function() for (i in seq_len(n)) polyCub::polyCub.iso(polygon, center = centers[, i], s = sigma[i],
  intrfr = function(R, s) (1 - exp(-R^2 / (2 * s^2))) / (2 * pi))
sv <- function() for (i in seq_len(n)) polyCub::polyCub.SV(polygon,
  function(p) dnorm(p[, 1], centers[1, i], sigma[i]) * dnorm(p[, 2], centers[2, i], sigma[i]))
cat(min(replicate(3, c(system.time(iso())[["elapsed"]], system.time(sv())[["elapsed"]]))) / n)
