package main

import "testing"

func TestOrders(t *testing.T) {
	for i := 0; i < 100; i++ {
		takeOrder()
	}
}
