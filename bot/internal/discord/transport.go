package discord

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/bwmarrin/discordgo"
)

// RoundTrip sends one of discordgo's requests, which name Discord's v9, to v10 at the configured address.
// It turns a failure into a *refusal before discordgo can sleep on it or retry it.
func (a *api) RoundTrip(request *http.Request) (*http.Response, error) {
	if route, ok := strings.CutPrefix(request.URL.String(), discordgo.EndpointAPI); ok {
		address, err := url.Parse(a.base + route)
		if err != nil {
			return nil, err
		}
		request = request.Clone(request.Context())
		request.URL, request.Host = address, address.Host
	}
	response, err := a.network.RoundTrip(request)
	if err != nil || response.StatusCode < http.StatusMultipleChoices {
		return response, err
	}
	defer response.Body.Close()
	return nil, a.refusalOf(response)
}

func (a *api) refusalOf(response *http.Response) *refusal {
	// A proxy's error page is not JSON, and may be cut short: then the status and headers must do.
	body, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10))
	var said struct {
		Code       int     `json:"code"`
		RetryAfter float64 `json:"retry_after"`
		Global     bool    `json:"global"`
	}
	_ = json.Unmarshal(body, &said)
	header, _ := strconv.ParseFloat(response.Header.Get("Retry-After"), 64)
	refused := &refusal{
		status: response.StatusCode, code: said.Code, text: string(body),
		retryAfter: time.Duration(cmp.Or(said.RetryAfter, header) * float64(time.Second)),
	}
	if said.Global {
		a.pausedUntil.Store(time.Now().Add(refused.retryAfter).UnixNano())
	}
	return refused
}
