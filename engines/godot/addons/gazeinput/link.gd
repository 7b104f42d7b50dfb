## The socket to the tracker. A thread renews the lease, so that it outlasts a scene that loads slowly.

const Osc = preload("osc.gd")
const PREFIX := "/gazeinput/"
const DEFAULT_PORT := 17730
const DEFAULT_CONTROL_PORT := 47731
const TICK_MS := 25
const RENEW_TICKS := 10

var paused := false
var has_tracker := false  # until then the lease is offered on every tick, for a quick start

var _lease := 1 + Crypto.new().generate_random_bytes(4).decode_u32(0) % (2 ** 24 - 1)
var _socket := PacketPeerUDP.new()
var _lock := Mutex.new()
var _thread := Thread.new()
var _open := true


func _init(port: int, starts_paused: bool) -> void:
	paused = starts_paused
	_socket.bind(0, "127.0.0.1")
	_socket.set_dest_address("127.0.0.1", DEFAULT_CONTROL_PORT if port == DEFAULT_PORT else port + 1)
	_thread.start(_keep_lease)


func send(command: String, values := []) -> void:
	_lock.lock()
	_socket.put_packet(Osc.encode(PREFIX + command, values))
	_lock.unlock()


func renew() -> void:
	send("lease", [_lease, 0, int(paused)])


## All that has come: each is an address without its prefix, and then the values.
func receive() -> Array[Array]:
	var messages: Array[Array] = []
	_lock.lock()
	while _socket.get_available_packet_count() > 0:
		var words := Osc.decode(_socket.get_packet())
		if words and words[0].begins_with(PREFIX):
			words[0] = words[0].trim_prefix(PREFIX)
			messages.append(words)
	_lock.unlock()
	return messages


func close() -> void:
	_open = false
	_thread.wait_to_finish()
	send("release")
	_socket.close()


func _keep_lease() -> void:
	var ticks := 0
	while _open:
		if ticks % RENEW_TICKS == 0 or not has_tracker:
			renew()
		ticks += 1
		OS.delay_msec(TICK_MS)
