package soak

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/hegel/hegel"
)

// notes is a web service that keeps texts, in notebooks, under random ids of its own making.
func notes() http.Handler {
	var texts sync.Map // by path
	mux := http.NewServeMux()
	mux.HandleFunc("POST /{book}/{$}", func(w http.ResponseWriter, r *http.Request) {
		text, _ := io.ReadAll(r.Body)
		id := rand.Text()
		texts.Store(r.URL.Path+id, string(text))
		_, _ = io.WriteString(w, id)
	})
	answer := func(find func(path any) (any, bool)) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if text, ok := find(r.URL.Path); ok {
				_, _ = io.WriteString(w, text.(string))
			} else {
				http.NotFound(w, r)
			}
		}
	}
	mux.Handle("GET /{book}/{id}", answer(texts.Load))
	mux.Handle("DELETE /{book}/{id}", answer(texts.LoadAndDelete))
	return mux
}

type noteID string

var errNoNote = errors.New("no such note")

// A notebook is a client of the service.
type notebook struct {
	client *http.Client
	url    string
}

// newNotebook gives each case a notebook of its own, so that all can share one server.
func newNotebook(server *httptest.Server) notebook {
	return notebook{server.Client(), server.URL + "/" + rand.Text() + "/"}
}

func (n notebook) Create(ctx context.Context, text string) (noteID, error) {
	id, err := n.do(ctx, http.MethodPost, "", text)
	return noteID(id), err
}

func (n notebook) Read(ctx context.Context, id noteID) (string, error) {
	return n.do(ctx, http.MethodGet, id, "")
}

func (n notebook) Delete(ctx context.Context, id noteID) (string, error) {
	return n.do(ctx, http.MethodDelete, id, "")
}

func (n notebook) do(ctx context.Context, method string, id noteID, body string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, method, n.url+string(id), strings.NewReader(body))
	if err != nil {
		return "", err
	}
	response, err := n.client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if response.StatusCode == http.StatusNotFound {
		return "", errNoNote
	}
	return string(text), err
}

// A note is the model's handle for a noteID.
type note struct {
	text    string
	deleted bool
}

type notesModel struct{}

func (notesModel) Create(text string) *note { return &note{text: text} }

func (notesModel) Read(n *note) (string, error) {
	if n.deleted {
		return "", errNoNote
	}
	return n.text, nil
}

func (m notesModel) Delete(n *note) (string, error) {
	defer func() { *n = note{deleted: true} }()
	return m.Read(n)
}

type serviceAlone struct {
	Notebook notebook `hegel:"sut"`
	IDs      hegel.Pool[noteID]
}

type serviceMachine struct {
	serviceAlone
	Model notesModel `hegel:"model"`
}

func TestService(t *testing.T) {
	server := httptest.NewServer(notes())
	t.Cleanup(server.Close)
	server.Client().Transport.(*http.Transport).MaxIdleConnsPerHost = 16 // or ports run out
	alone := func() *serviceAlone { return &serviceAlone{Notebook: newNotebook(server)} }
	soak(t, func() *serviceMachine {
		return &serviceMachine{serviceAlone: serviceAlone{Notebook: newNotebook(server)}}
	}, alone)
}
