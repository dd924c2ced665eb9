package main

// Checking one deal against its promise. docs/play/fairness.md has the bytes.

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"regexp"
	"sort"

	pb "handforhand/v1"
)

var cardName = regexp.MustCompile(`^[2-9TJQKA][cdhs]$`)

func digest(tag byte, parts ...[]byte) []byte {
	sum := sha256.Sum256(append([]byte{tag}, bytes.Join(parts, nil)...))
	return sum[:]
}

// check gives "checked", "uncut", "unchecked", "seed_left_out" or "failed".
func check(record *pb.DealRecord) string {
	if len(record.Promise) == 0 || record.Proof == nil {
		return "unchecked"
	}
	if cut := cutOf(record); cut == nil || !dealtBy(cut, record) {
		return "failed"
	}
	for _, each := range record.Proof.Contributions {
		if each.Seat == record.Own.GetSeat() && len(each.Seed) > 0 {
			return "checked"
		}
	}
	if record.SeedAccepted {
		return "seed_left_out"
	}
	return "uncut"
}

// cutOf gives nil unless the proof keeps the promise.
func cutOf(record *pb.DealRecord) []byte {
	leaves, own := record.Proof.Leaves, record.Own
	ok, hasOwn := len(leaves) == 52, own == nil
	for _, leaf := range leaves {
		ok = ok && len(leaf) == 32
	}
	seal := digest(1, leaves...)
	promised, revealed, seats, last := [][]byte{seal}, [][]byte{seal}, []int32{}, int32(0)
	for _, each := range record.Proof.Contributions {
		ok = ok && last < each.Seat && each.Seat <= 10 && len(each.Commitment) == 32
		hasOwn = hasOwn || each.Seat == own.Seat && bytes.Equal(each.Commitment, own.Commitment)
		seats, last = append(seats, each.Seat), each.Seat
		promised = append(promised, []byte{byte(each.Seat)}, each.Commitment)
		if len(each.Seed) > 0 {
			ok = ok && len(each.Seed) == 16 && bytes.Equal(digest(2, each.Seed), each.Commitment)
			revealed = append(revealed, []byte{byte(each.Seat)}, each.Seed)
		}
	}
	sameSeats := fmt.Sprint(seats) == fmt.Sprint(record.PromisedSeats)
	if !(ok && hasOwn && sameSeats && bytes.Equal(digest(3, promised...), record.Promise)) {
		return nil
	}
	return digest(4, revealed...)
}

// dealtBy says whether every card that we saw was sealed, and fell where the cut puts it.
func dealtBy(cut []byte, record *pb.DealRecord) bool {
	ranks := make([]string, 52)
	for index := range ranks {
		ranks[index] = string(digest(5, cut, []byte{byte(index)}))
	}
	inOrder := append([]string{}, ranks...)
	sort.Strings(inOrder)

	positions := map[string]int{}
	for _, each := range record.Proof.Openings {
		_, twice := positions[each.Card]
		if twice || each.Index < 0 || each.Index >= 52 || len(each.Salt) != 16 ||
			!cardName.MatchString(each.Card) ||
			!bytes.Equal(digest(0, each.Salt, []byte(each.Card)), record.Proof.Leaves[each.Index]) {
			return false
		}
		positions[each.Card] = sort.SearchStrings(inOrder, ranks[each.Index])
	}
	areAt := func(cards []string, first int) bool {
		for n, card := range cards {
			if position, opened := positions[card]; !opened || position != first+n {
				return false
			}
		}
		return true
	}
	ok := areAt(record.Board, 0)
	for _, held := range record.Holdings {
		ok = ok && areAt(held.Cards, 3+2*int(held.Seat))
	}
	return ok
}
