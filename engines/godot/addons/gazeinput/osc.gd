## The part of OSC that gazeinput uses: single messages of 32-bit integers, floats and strings.


## The address and then the values; empty for anything else.
static func decode(packet: PackedByteArray) -> Array:
	var stream := StreamPeerBuffer.new()
	stream.big_endian = true
	stream.data_array = packet
	var words: Array = [_read_text(stream)]
	for tag in _read_text(stream).trim_prefix(","):
		if stream.get_available_bytes() < 4 or tag not in "ifs":
			return []
		if tag == "s":
			words.append(_read_text(stream))
		else:
			words.append(stream.get_32() as Variant if tag == "i" else stream.get_float() as Variant)
	return words


static func encode(address: String, values: Array) -> PackedByteArray:
	var stream := StreamPeerBuffer.new()
	stream.big_endian = true
	_write_text(stream, address)
	_write_text(stream, "," + "".join(values.map(func(value): return "s" if value is String else "f")))
	for value: Variant in values:
		if value is String:
			_write_text(stream, value)
		else:
			stream.put_float(value)
	return stream.data_array


static func _read_text(stream: StreamPeerBuffer) -> String:
	var start := stream.get_position()
	var end := stream.data_array.find(0, start)
	if end < 0:
		return ""
	stream.seek(mini(end + 4 - end % 4, stream.get_size()))
	return stream.data_array.slice(start, end).get_string_from_utf8()


static func _write_text(stream: StreamPeerBuffer, text: String) -> void:
	var bytes := text.to_utf8_buffer()
	bytes.resize(bytes.size() + 4 - bytes.size() % 4)
	stream.put_data(bytes)
