// Package tabled evaluates functions that have no chance in them, remembering every result.
//
// A recursion over two pools that package reveal cannot walk is called for each pair of ways
// that they fall: 116,424 pairs for 6d6 and 5d6. But its parts see far fewer arguments. max(s) sees 462
// pools, and only(a, <=m) sees 924 pools with 6 numbers. So every value gets a number, and every operation and every
// function has a table of its results by the numbers of its arguments. After the first time, an operation
// is two or three reads of memory. What it means is still only in package value, which fills the tables.
//
// Calls are made many at a time. A variable is then a column of numbers, with a row for each call, and an
// operation is one short loop down its columns. An if parts the rows in two, and the calls that a batch
// makes and that are not yet in the table are the next batch.
//
// It gives up on anything unusual: a refusal, an open value, a recursion that goes very deep, or tables
// that grow too large. The caller then takes the ordinary way, which knows what to do about each.
package tabled
