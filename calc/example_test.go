package calc_test

import (
	"context"
	"fmt"
	"log"

	"saikoro/calc"
)

func ExampleOdds() {
	program, err := calc.Compile("2of5d6=7", calc.Options{})
	if err != nil {
		log.Fatal(err)
	}
	answer, err := calc.Odds(context.Background(), program, calc.OddsOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answer.Method, answer.Success.Exact())
	// Output: exact 115/144
}

func ExampleRoll() {
	program, err := calc.Compile("5DM<=9", calc.Options{})
	if err != nil {
		log.Fatal(err)
	}
	results, err := calc.Roll(context.Background(), program, calc.RollOptions{Dice: []int{6, 10, 1, 6, 2}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(results[0].Value, results[0].Verdict)
	// Output: 4 ミラクル
}

func ExampleSplit() {
	answer, err := calc.Split(context.Background(), 2, []int{1, 1, 2, 2}, calc.Limits{})
	if err != nil {
		log.Fatal(err)
	}
	for _, kill := range answer.Kills {
		fmt.Println(kill.Exact())
	}
	// Output:
	// 11/24
	// 11/24
	// 1/16
	// 1/16
}
