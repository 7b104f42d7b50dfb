# Receives what `gazeinput serve --osc gazeinput` sends. docs/protocol.md has the units and codes.
# Gestures are read from the counts and held states that every frame repeats, so a lost packet loses none.
extends Node

signal gesture_started(name)  # a held gesture began, or a momentary one fired
signal gesture_ended(name)
signal calibration_changed(step, phase, cue, fraction, target)  # target is (-1, -1) for the lens

const Osc = preload("osc.gd")
const PREFIX = "/gazeinput/"
const HELD = ["wink_left", "wink_right", "eyes_shut", "mouth_open"]
const QUIET_MS = 200  # an active tracker that is silent this long has died
enum Phase { RUNNING, DONE, FAILED }

export var port := 47732
export var control_port := 47731

var active := false
var calibrated := false
var reason := 0
var reliability := 0.0
var point := Vector2(0.5, 0.5)  # in fractions of the screen
var head_deg := Vector3()  # yaw, pitch, roll
var head_cm := Vector3()

var _socket := PacketPeerUDP.new()
var _held := {}
var _counts := {}
var _uncounted := {}  # gestures seen as held whose count has not arrived yet
var _calibration := []
var _run := 0
var _heard_ms := 0


func _ready():
	if _socket.listen(port, "127.0.0.1") != OK:
		push_error("gazeinput: cannot listen on port %d" % port)
	_socket.set_dest_address("127.0.0.1", control_port)


func _process(_delta):
	while _socket.get_available_packet_count() > 0:
		var message := Osc.decode(_socket.get_packet())
		if message and message[0].begins_with(PREFIX):
			_heard_ms = OS.get_ticks_msec()
			_take(message[0].trim_prefix(PREFIX).split("/"), message[1])
	if OS.get_ticks_msec() - _heard_ms > QUIET_MS:
		active = false
		for gesture in _held.keys():
			_set_held(gesture, false)


func is_held(gesture: String) -> bool:
	return _held.has(gesture)


# From fractions of the screen to pixels of the window.
func to_window(fraction: Vector2) -> Vector2:
	return fraction * OS.get_screen_size() + OS.get_screen_position() - OS.window_position


# 0: a look at the lens. 5 or 9: that many dots. 2: the two winks.
func calibrate(kind := 0):
	_send("calibrate", [kind])


func cancel_calibration():
	_send("cancel", [])


func recentre(fraction := Vector2(0.5, 0.5)):
	_send("recentre", [fraction.x, fraction.y])


func hint(fraction: Vector2):
	_send("hint", [fraction.x, fraction.y])


func pause(paused: bool):
	_send("pause", [1 if paused else 0])


func _send(command: String, values: Array):
	_socket.put_packet(Osc.encode(PREFIX + command, values))


func _take(path: PoolStringArray, values: Array):
	match [path[0], path.size(), values.size()]:
		["active", 1, 1]:
			active = values[0] == 1
		["reason", 1, 1]:
			reason = values[0]
		["reliability", 1, 1]:
			reliability = values[0]
		["point", 1, 2]:
			point = Vector2(values[0], values[1])
		["head", 1, 6]:
			head_deg = Vector3(values[0], values[1], values[2])
			head_cm = Vector3(values[3], values[4], values[5])
		["held", 2, 1]:
			if values[0] == 1 and not is_held(path[1]):
				_uncounted[path[1]] = 1
			_set_held(path[1], values[0] == 1)
		["count", 2, 1]:
			_count(path[1], values[0])
		["status", 1, 4]:
			calibrated = values[2] == 1
			if _run != 0 and _run != values[3]:
				_counts.clear()
			_run = values[3]
		["calibration", 1, 7]:
			if values != _calibration:
				_calibration = values
				emit_signal("calibration_changed", values[0], values[1], values[2], values[3], Vector2(values[4], values[5]))


func _count(gesture: String, count: int):
	for _missed in range(count - _counts.get(gesture, count) - _uncounted.get(gesture, 0)):
		if gesture in HELD:
			_set_held(gesture, false)
			_set_held(gesture, true)
		else:
			emit_signal("gesture_started", gesture)
	_counts[gesture] = count
	_uncounted.erase(gesture)


func _set_held(gesture: String, held: bool):
	if held == is_held(gesture):
		return
	if held:
		_held[gesture] = true
		emit_signal("gesture_started", gesture)
	else:
		_held.erase(gesture)
		emit_signal("gesture_ended", gesture)
