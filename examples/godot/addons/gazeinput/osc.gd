# The part of OSC that gazeinput uses: single messages of 32-bit integers and floats.
extends Reference


# Returns [address, values], or [] for anything else.
static func decode(packet: PoolByteArray) -> Array:
	var stream := StreamPeerBuffer.new()
	stream.big_endian = true
	stream.data_array = packet
	var address := _read_text(stream)
	var tags := _read_text(stream)
	if not tags.begins_with(",") or stream.get_available_bytes() != 4 * (tags.length() - 1):
		return []
	var values := []
	for index in range(1, tags.length()):
		values.append(stream.get_32() if tags[index] == "i" else stream.get_float())
	return [address, values]


static func encode(address: String, values: Array) -> PoolByteArray:
	var stream := StreamPeerBuffer.new()
	stream.big_endian = true
	for text in [address, "," + "f".repeat(values.size())]:
		stream.put_data(text.to_ascii())
		for _padding in range(4 - text.length() % 4):
			stream.put_u8(0)
	for value in values:
		stream.put_float(value)
	return stream.data_array


static func _read_text(stream: StreamPeerBuffer) -> String:
	var text := ""
	while stream.get_available_bytes() >= 4:
		var word: PoolByteArray = stream.get_data(4)[1]
		text += word.get_string_from_ascii()
		if word[3] == 0:
			break
	return text
