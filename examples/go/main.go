// With a tournament's id, this enters it and plays it. Without, it creates one and plays every seat.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/durationpb"

	pb "handforhand/v1"
)

func main() {
	log.SetFlags(0)
	token, conn := os.Getenv("HANDFORHAND_TOKEN"), connect()
	defer conn.Close()
	switch {
	case token == "":
		log.Fatal("set HANDFORHAND_TOKEN")
	case len(os.Args) > 1:
		enterAndPlay(as(token), conn, os.Args[1], os.Stdout)
	default:
		host(as(token), conn, "ann", "bob", "cat")
	}
}

// host needs the operator's token.
func host(ctx context.Context, conn *grpc.ClientConn, names ...string) {
	request := &pb.CreateTournamentRequest{
		RequestId: newRequestID(), // so that a retry does not create a second one
		Settings: &pb.TournamentSettings{
			Name:          "Go sit-and-go",
			StartingStack: 500,
			MaxEntries:    int32(len(names)),
			StartWhenFull: true,
			Timing:        &pb.Timing{HandPause: durationpb.New(0)},
		},
	}
	id := must(pb.NewTournamentServiceClient(conn).CreateTournament(ctx, request)).Tournament.Id
	fmt.Println("Created", id)

	var seats sync.WaitGroup
	var out io.Writer = os.Stdout
	for _, name := range names {
		request := &pb.CreateTokenRequest{Role: pb.Role_ROLE_PLAYER, Subject: name, EventId: id}
		token := must(pb.NewAuthServiceClient(conn).CreateToken(ctx, request)).Token
		seats.Add(1)
		go func(out io.Writer) {
			defer seats.Done()
			enterAndPlay(as(token), conn, id, out)
		}(out)
		out = io.Discard // only the first player tells the story
	}
	seats.Wait()
}
