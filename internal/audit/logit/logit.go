// Package logit fits the weights of a choice among rows, by multinomial logistic regression.
package logit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
)

// stiffness keeps a weight from turning negative, so that no evidence counts against what it speaks for.
const stiffness = 100

// Choice is an example to learn from. Each row has a number for each weight, and a share of Target.
type Choice struct {
	Rows   [][]float64
	Target []float64
}

// Chances gives each row's chance. Scale multiplies all the weights.
func Chances(weights []float64, rows [][]float64, scale float64) []float64 {
	chances := make([]float64, len(rows))
	for i, row := range rows {
		chances[i] = scale * floats.Dot(weights, row)
	}
	top := slices.Max(chances)
	for i := range chances {
		chances[i] = math.Exp(chances[i] - top)
	}
	floats.Scale(1/floats.Sum(chances), chances)
	return chances
}

// Fit finds the weights, of which only the signed may be negative. Shrinkage pulls them towards the prior,
// so that a few examples cannot make an extreme one.
func Fit(choices []Choice, signed []bool, prior, shrinkage float64) []float64 {
	penalty := func(i int, weight float64) (cost, slope float64) {
		pull, below := weight-prior, min(weight, 0)
		if signed[i] {
			pull, below = weight, 0
		}
		return (shrinkage*pull*pull + stiffness*below*below) / 2, shrinkage*pull + stiffness*below
	}
	problem := optimize.Problem{
		Func: func(weights []float64) (loss float64) {
			for i, weight := range weights {
				cost, _ := penalty(i, weight)
				loss += cost
			}
			for _, choice := range choices {
				for i, chance := range Chances(weights, choice.Rows, 1) {
					if choice.Target[i] > 0 {
						loss -= choice.Target[i] * math.Log(chance)
					}
				}
			}
			return loss
		},
		Grad: func(gradient, weights []float64) {
			for i, weight := range weights {
				_, gradient[i] = penalty(i, weight)
			}
			for _, choice := range choices {
				for i, chance := range Chances(weights, choice.Rows, 1) {
					floats.AddScaled(gradient, chance-choice.Target[i], choice.Rows[i])
				}
			}
		},
	}
	// The loss is convex, so the only error is a line search that can gain no more, and its result stands.
	result, _ := optimize.Minimize(problem, make([]float64, len(signed)), &optimize.Settings{GradientThreshold: 1e-4},
		&optimize.LBFGS{})
	return result.X
}
