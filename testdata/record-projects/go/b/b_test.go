package b

import "testing"

var divisor, result uint64 = 3, 1

func TestLighter(t *testing.T) {
	for i := 0; i < 20_000_000; i++ {
		result = result/divisor + 1<<60
	}
}
