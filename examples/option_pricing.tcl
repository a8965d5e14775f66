#!/usr/bin/env tclsh
# Prices a European call by Monte Carlo, and compares it with the formula of Black and Scholes.
#
#   tclsh option_pricing.tcl ?paths?

package require pinion
namespace import pinion::*

# The mean discounted payoff over random final prices, and its standard error.
vproc simulated_price {spot strike rate volatility years paths} {
    drift = (rate - volatility^2 / 2) * years
    final = spot * exp(drift + volatility * sqrt(years) * randn(paths))
    payoff = exp(-rate * years) * max(final - strike, 0)
    list(mean(payoff), std(payoff) / sqrt(paths))
}

vproc normal_distribution {x} {(1 + erf(x / sqrt(2))) / 2}

vproc exact_price {spot strike rate volatility years} {
    spread = volatility * sqrt(years)
    d = (log(spot / strike) + rate * years) / spread + spread / 2
    discounted = strike * exp(-rate * years)
    spot * normal_distribution(d) - discounted * normal_distribution(d - spread)
}

set paths [expr {$argc > 0 ? [lindex $argv 0] : 10000000}]
# Spot price, strike price, interest rate, volatility, years.
set option {100.0 105.0 0.05 0.2 1.0}

pinion::seed 1
lassign [simulated_price {*}$option $paths] price error
puts [format "Monte Carlo:    %.4f +- %.4f" $price $error]
puts [format "Black-Scholes:  %.4f" [exact_price {*}$option]]
