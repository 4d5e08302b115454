package lanhu_test

import (
	"fmt"
	"image"
	"image/png"
	"io"
	"net/http"
	"strings"
	"testing"
)

// screen is a Sketch upload of so many cards, each a group with a shape, a text and a slice of its own.
func screen(site string, cards int) string {
	var layers []string
	for i := range cards {
		layers = append(layers, fmt.Sprintf(`{"id":"g%d","name":"卡片 %[1]d","top":%[2]d,"width":343,"height":80},
{"id":"s%[1]d","parentID":"g%[1]d","type":"shape","top":%[2]d,"width":343,"height":80,"radius":[8],"fills":[{"color":{"value":"#f5f5%02[3]x"}}]},
{"id":"t%[1]d","parentID":"g%[1]d","left":64,"top":%[2]d,"width":200,"height":20,"font":{"content":"第 %[1]d 件商品","font":"PingFangSC-Regular","size":14}},
{"id":"i%[1]d","parentID":"g%[1]d","name":"图标 %[1]d","top":%[2]d,"width":48,"height":48,"image":{"imageUrl":"%[4]s/files/%[1]d.png"}}`, i, 88*i, i%7, site))
	}
	return `{"info":[` + strings.Join(layers, ",") + `]}`
}

// BenchmarkLanhu has a usual screen and project, and ten times that. Run it with -benchtime 10x, for the rate limits.
func BenchmarkLanhu(b *testing.B) {
	for _, cards := range []int{100, 1000} {
		site := standIn(b, io.Discard, func(w http.ResponseWriter, r *http.Request) {
			reply := `{"code":0,"result":{"url":"SITE/files/whole.png","versions":[{"id":"v","json_url":"SITE/files/layers"}]}}`
			switch r.URL.Path {
			case "/api/project/image":
			case "/api/project/images":
				reply = `{"code":0,"data":{"images":[` + strings.Repeat(`{"id":"D","name":"首页","width":375,"height":812},`, cards) + `{"id":"E"}]}}`
			case "/files/layers":
				reply = screen("SITE", cards)
			case "/files/whole.png":
				_ = png.Encode(w, image.NewGray(image.Rect(0, 0, 750, 16*cards)))
				return
			default:
				_ = png.Encode(w, image.NewGray(image.Rect(0, 0, 96, 96)))
				return
			}
			_, _ = strings.NewReader(strings.ReplaceAll(reply, "SITE", "http://"+r.Host)).WriteTo(w)
		})
		for _, tool := range []string{"list_designs", "get_design", "get_screenshot", "export_assets"} {
			b.Run(fmt.Sprint(4*cards, " layers/", tool), func(b *testing.B) {
				for b.Loop() {
					b.StopTimer()
					client, _ := serve(b, site, cookie) // with nothing kept
					b.StartTimer()
					client.Call(tool, args("url", project+"&image_id=D"))
				}
			})
		}
	}
}
