// Takes orders, and serves its profiles on a port of the loopback address, which it prints.
package main

import (
	"fmt"
	"net"
	"net/http"
	_ "net/http/pprof"
	"runtime"
	"time"
)

var (
	receipts  [][]byte
	catalogue []byte
	draft     []byte
)

func printReceipt() {
	draft = make([]byte, 200_000)
	receipts = append(receipts, make([]byte, 50_000)) // leak
	draft = nil
}

func chargeCard() {
	<-time.After(5 * time.Millisecond) // wait
}

func takeOrder() {
	printReceipt()
	chargeCard()
}

func main() {
	runtime.MemProfileRate = 4096
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		panic(err)
	}
	// Each snapshot comes after twenty more orders, however busy the machine is.
	snapshots := 0
	fmt.Println(listener.Addr())
	http.Serve(listener, http.HandlerFunc(func(out http.ResponseWriter, request *http.Request) {
		if snapshots++; snapshots == 2 {
			catalogue = make([]byte, 8_000_000)
		}
		for i := 0; i < 20; i++ {
			takeOrder()
		}
		http.DefaultServeMux.ServeHTTP(out, request)
	}))
}
