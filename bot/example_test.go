package bot_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/signal"

	"saikoro/bot"
	"saikoro/calc"
)

func ExampleBot_Serve() {
	b, err := bot.New(bot.Config{Token: os.Getenv("SAIKORO_TOKEN")})
	if err != nil {
		log.Fatal(err)
	}
	defer b.Close()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := b.Serve(ctx); err != nil {
		log.Print(err)
	}
}

func ExamplePrinter_Roll() {
	program, err := calc.Compile("2d6+3", calc.Options{})
	if err != nil {
		log.Fatal(err)
	}
	results, err := calc.Roll(context.Background(), program, calc.RollOptions{Dice: []int{2, 5}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(bot.Printer{}.Roll(program, results))
	// Output:
	// 10
	// 2d6+3 → 2, 5 → 7+3
}
