package testbed

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"
	"unicode/utf16"
)

// A PDFPage is a page of 600 by 800 points. Its content may use the fonts /Latin and /Chinese, and the picture /Photo.
type PDFPage struct {
	Content     string
	Filter      string   // that Content is packed with, if any
	Annotations []string // the entries of each; one with /FT is a field of the form
	Copies      int      // how many further pages share its content
}

// PDF writes a file of the given pages.
func PDF(pages ...PDFPage) string {
	objects := []string{"", "", // the catalogue and the list of pages
		"<</Font<</Latin<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>" +
			"/Chinese<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/GBK-EUC-H/DescendantFonts[" +
			"<</Type/Font/Subtype/CIDFontType0/BaseFont/STSong-Light" +
			"/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>>>]>>>>/XObject<</Photo 4 0 R>>>>",
		"<</Subtype/Image/Width 1/Height 1/ColorSpace/DeviceRGB/BitsPerComponent 8/Length 3>>stream\n\xff\x00\x00\nendstream",
	}
	add := func(format string, args ...any) string {
		objects = append(objects, fmt.Sprintf(format, args...))
		return fmt.Sprintf("%d 0 R ", len(objects))
	}
	var kids, fields []string
	for _, page := range pages {
		filter := ""
		if page.Filter != "" {
			filter = "/Filter" + page.Filter
		}
		content := add("<</Length %d%s>>stream\n%s\nendstream", len(page.Content), filter, page.Content)
		var annotations []string
		for _, entries := range page.Annotations {
			annotations = append(annotations, add("<</Type/Annot%s>>", entries))
			if strings.Contains(entries, "/FT") {
				fields = append(fields, annotations[len(annotations)-1])
			}
		}
		for range page.Copies + 1 {
			const format = "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources 3 0 R/Contents %s/Annots%v>>"
			kids = append(kids, add(format, content, annotations))
		}
	}
	objects[0] = "<</Type/Catalog/Pages 2 0 R>>"
	if fields != nil {
		objects[0] = fmt.Sprintf("<</Type/Catalog/Pages 2 0 R/AcroForm<</Fields%v/DR 3 0 R/DA(/Latin 12 Tf)>>>>", fields)
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Kids%v/Count %d>>", kids, len(kids))

	var file, table strings.Builder
	file.WriteString("%PDF-1.7\n")
	for i, object := range objects {
		fmt.Fprintf(&table, "%010d 00000 n \n", file.Len())
		fmt.Fprintf(&file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	const end = "xref\n0 %d\n0000000000 65535 f \n%strailer\n<</Size %[1]d/Root 1 0 R>>\nstartxref\n%[3]d\n%%%%EOF\n"
	return file.String() + fmt.Sprintf(end, len(objects)+1, table.String(), file.Len())
}

// PDFText is the content of a page with the given lines, from 50 points in and 750 up.
func PDFText(lines ...string) string {
	return "BT /Latin 12 Tf 14 TL 50 750 Td (" + strings.Join(lines, ") Tj T* (") + ") Tj ET\n"
}

// CompoundFile writes the container of Office's older formats ([MS-CFB]), with one stream of up to 6 MB.
func CompoundFile(name, stream string) string {
	const sector, free, endOfChain, ofTheTable = 512, 0xFFFFFFFF, 0xFFFFFFFE, 0xFFFFFFFD
	stream += strings.Repeat("\x00", max(0, 4096-len(stream))) // a smaller one is kept in another way
	sectors := (len(stream) + sector - 1) / sector
	tables := (sectors+1)/(sector/4-1) + 1

	var file bytes.Buffer
	put := func(size int, numbers ...int) {
		for _, n := range numbers {
			file.Write(binary.LittleEndian.AppendUint64(nil, uint64(n))[:size]) //nolint:gosec // None is negative.
		}
	}
	fill := func(multiple int, with byte) {
		file.Write(bytes.Repeat([]byte{with}, (multiple-file.Len()%multiple)%multiple))
	}
	file.WriteString("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1")
	put(8, 0, 0)
	put(2, 0x3E, 3, 0xFFFE, 9, 6, 0, 0, 0)
	put(4, 0, tables, tables, 0, 4096, endOfChain, 0, endOfChain, 0)
	for i := range tables {
		put(4, i)
	}
	fill(sector, 0xFF)

	// The sectors are those of the table, one for the directory, and those of the stream.
	for range tables {
		put(4, ofTheTable)
	}
	put(4, endOfChain)
	for i := 1; i < sectors; i++ {
		put(4, tables+1+i)
	}
	put(4, endOfChain)
	file.Write(bytes.Repeat([]byte{0xFF}, sector*(1+tables)-file.Len()))

	entry := func(name string, kind, child, start, size int) {
		for _, unit := range utf16.Encode([]rune(name)) {
			put(2, int(unit))
		}
		fill(64, 0)
		put(2, 2*len(name)+2, kind|1<<8)
		put(4, free, free, child, 0, 0, 0, 0, 0, 0, 0, 0, 0, start, size, 0)
	}
	entry("Root Entry", 5, 1, endOfChain, 0)
	entry(name, 2, free, tables+1, len(stream))
	fill(sector, 0)
	file.WriteString(stream)
	fill(sector, 0)
	return file.String()
}

// Record writes a record of an .xls file ([MS-XLS]): numbers of two bytes each, and then rest.
func Record(kind uint16, rest string, numbers ...uint16) string {
	size := uint16(2*len(numbers) + len(rest)) //nolint:gosec // A record is short.
	record, _ := binary.Append(nil, binary.LittleEndian, append([]uint16{kind, size}, numbers...))
	return string(record) + rest
}

// OldWorkbook is an .xls file with one sheet, from the records that its sheets share and those of the sheet.
func OldWorkbook(shared, sheet string) string {
	const begin, end, tab = 0x809, 0x0A, 0x85
	return CompoundFile("Workbook", Record(begin, "", 0x600, 0x05)+shared+Record(tab, "\x01\x00S", 0, 0, 0)+Record(end, "")+
		Record(begin, "", 0x600, 0x10)+sheet+Record(end, ""))
}
