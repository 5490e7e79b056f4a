package store

import (
	"bytes"
	"compress/flate"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"strconv"
	"strings"
)

// dictionary primes the compressor, to keep small cases short. It is part of format version 1.
const dictionary = "round\n  call 1 Get @0\n  call 2 Put @1 \njoin\nconcurrent\nflaky\n [v0 v0] {0 u0} p1.0\nend\n" +
	"hegel case 1\nmachine Test\nsetup\ncall 1 "

var tokenEncoding = base64.RawURLEncoding.Strict()

// Token returns c as one word that no shell needs quoted.
func Token(c Case) string { return pack(encode(c, nil)) }

func pack(text []byte) string {
	var packed bytes.Buffer
	// Neither a valid level nor a write to memory can fail.
	w, _ := flate.NewWriterDict(&packed, flate.BestCompression, []byte(dictionary))
	_, _ = w.Write(text)
	_ = w.Close()
	data := binary.BigEndian.AppendUint32(packed.Bytes(), crc32.ChecksumIEEE(packed.Bytes()))
	return fmt.Sprintf("h%d_%s", version, tokenEncoding.EncodeToString(data))
}

// ParseToken reads what [Token] wrote. It ignores white space, which a terminal adds on wrapping.
func ParseToken(token string) (Case, error) {
	c, err := unpack(strings.Join(strings.Fields(token), ""))
	if err != nil {
		return Case{}, fmt.Errorf("bad replay token: %w", err)
	}
	return c, nil
}

func unpack(token string) (Case, error) {
	const mend = "copy all of it from the report's replay line"
	head, body, _ := strings.Cut(token, "_")
	v, err := strconv.Atoi(strings.TrimPrefix(head, "h"))
	if err != nil || v < 1 || head != "h"+strconv.Itoa(v) {
		return Case{}, fmt.Errorf("%.20q does not begin with h%d_; %s", token, version, mend)
	}
	if err := checkVersion(v); err != nil {
		return Case{}, err
	}
	data, err := tokenEncoding.DecodeString(body)
	n := len(data) - crc32.Size
	if err != nil || n <= 0 || binary.BigEndian.Uint32(data[n:]) != crc32.ChecksumIEEE(data[:n]) {
		return Case{}, errors.New("it is cut short or mistyped; " + mend)
	}
	return decodeFrom(flate.NewReaderDict(bytes.NewReader(data[:n]), []byte(dictionary)))
}

// decodeFrom reads no more of r than it takes to know that it is too large.
func decodeFrom(r io.Reader) (Case, error) {
	var text strings.Builder
	if _, err := io.Copy(&text, io.LimitReader(r, maxBytes+1)); err != nil {
		return Case{}, err
	}
	return decode(text.String())
}
