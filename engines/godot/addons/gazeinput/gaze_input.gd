extends Node
## Gaze and gestures from a webcam: the autoload GazeInput. It starts the tracker, or joins one that is running.
##
## Either wink holds the input action "scope". Left and right are the player's.

## A held gesture began, or a momentary one fired.
signal gesture_started(gesture: String)
signal gesture_ended(gesture: String)
## The tracker would not carry out a command.
signal refused(cause: String)

const Actions = preload("actions.gd")
const Launcher = preload("launcher.gd")
const Link = preload("link.gd")
const MouseEyes = preload("mouse_eyes.gd")
const Program = preload("program.gd")
const Settings = preload("settings.gd")
const TrackerState = preload("tracker_state.gd")
const STALL_MS := 500  # after a frame this long, what has queued up is old

## Whether there is a point. False while the player is turned away, gone or calibrating, or the game is out of focus.
var active := false
## Where the player looks, in the root viewport's canvas coordinates, as `get_viewport().get_mouse_position()`.
var point := Vector2()
## How far off the point is on average, in the same units.
var error := 0.0
## Whether the mouse and the keys Q, E, M and T stand in for the eyes.
var by_mouse := false
## Yaw to the right, pitch up and roll to the right shoulder, in degrees.
var head_deg: Vector3:
	get: return _state.head_deg
## From the lens: right, up and toward the player.
var head_cm: Vector3:
	get: return _state.head_cm
## Names by index, a moment after `list_cameras()`.
var cameras: Dictionary:
	get: return _state.cameras
## What the player can do about gaze being off, or why the mouse stands in; else empty.
var advice: String:
	get: return _launcher.trouble if _launcher.trouble else _state.message if _state.message else _state.advice
var needs_calibration: bool:
	get: return _state.is_heard and _state.state in TrackerState.TRACKING and not _state.calibrated
## True turns the camera off, until it is false again or the game ends.
var paused := false:
	set(value):
		paused = value
		if _link:
			_link.paused = value
			_link.renew()

var _link: Link
var _state := TrackerState.new()
var _launcher := Launcher.new()
var _actions := Actions.new()
var _mouse := MouseEyes.new()
var _calibration: Program
var _sequences := {}
var _unsent: Array[Array] = []
var _is_listening := true
var _screen := -1
var _processed_ms := 0


func _ready() -> void:
	process_mode = PROCESS_MODE_ALWAYS  # or a pause menu would save up gestures
	process_priority = -1000
	_state.gesture.connect(_on_gesture)
	_state.joined.connect(_greet)
	_state.refused.connect(_on_refused)
	_mouse.gesture.connect(_on_gesture)
	bind("scope", ["wink_left", "wink_right"])
	if Settings.value("start_with_game"):
		start()


func _exit_tree() -> void:
	stop()


func _process(_delta: float) -> void:
	var focused := get_window().has_focus() or DisplayServer.get_name() == "headless"
	_is_listening = focused and not _state.calibrating
	_actions.end_taps()
	if _link:
		_hear_tracker()
	_mouse.update(by_mouse and not paused)
	if not _is_listening:
		_actions.held_gestures().map(_on_gesture.bind("end"))
	active = _is_listening and (_mouse.is_active() and not paused if by_mouse else _state.active)
	if active:
		point = get_viewport().get_mouse_position() if by_mouse else to_canvas(_state.fraction)
	error = _state.error_share * to_canvas(Vector2.ZERO).distance_to(to_canvas(Vector2.ONE))
	if active and needs_calibration and not _calibration and Settings.value("calibrate_new_players"):
		calibrate()


## Only needed if the setting start_with_game is off.
func start() -> void:
	by_mouse = Settings.value("source") == "mouse"
	if not _link and not by_mouse:
		_launcher = Launcher.new()
		_link = Link.new(Settings.value("port"), paused)


## Lets go of the tracker, which turns the camera off unless another game uses it.
func stop() -> void:
	by_mouse = false
	if _calibration:
		_calibration.kill()
	if _link:
		_link.close()
		_link = null
	_state.forget()


## These gestures hold the input action, which is added if the project lacks it. An empty list unbinds it.
func bind(action: StringName, gestures: Array) -> void:
	for gesture: String in gestures:
		if gesture not in TrackerState.HELD + TrackerState.MOMENTARY and gesture not in _sequences:
			push_error("gazeinput: unknown gesture '%s'; use one of %s" % [gesture, TrackerState.HELD + TrackerState.MOMENTARY])
	_actions.bind(action, gestures)


## A gesture of your own, which fires when these come in a row.
func add_sequence(gesture: String, steps: Array) -> void:
	_sequences[gesture] = steps
	if _state.is_heard:
		_send_sequences()


func is_held(gesture: String) -> bool:
	return _actions.is_down(gesture)


## Calibrates in a full-screen window of its own. Await it for the result: empty, or why it failed.
## The steps are "quick", "lens", "5", "9" and "winks".
func calibrate(step := "quick") -> String:
	if by_mouse or not _link:
		return "There is no camera to calibrate"
	if not (_calibration and _calibration.is_running()):
		_calibration = Program.new("calibrate", ["--step=" + step] + Launcher.flags(_state))
	var program := _calibration
	while program.is_running():
		await get_tree().process_frame
	return "" if program.has_succeeded() else program.cause()


## The player is probably looking at this canvas position now, as after a click or a hit.
func hint(position: Vector2) -> void:
	var fraction := to_fraction(position)
	if _state.active and Rect2(0, 0, 1, 1).has_point(fraction):
		_send("hint", [fraction.x, fraction.y])


## The player is looking at this canvas position now, for certain.
func recentre(position: Vector2) -> void:
	_send("recentre", [to_fraction(position).x, to_fraction(position).y])


func use_player(player: String) -> void:
	_send("use_profile", [player])


func list_cameras() -> void:
	_send("list_cameras")


func use_camera(index: int) -> void:
	_send("use_camera", [index])


## The point where a 2D node has it, under its camera, as its `get_global_mouse_position()`.
func global_point(item: CanvasItem) -> Vector2:
	return item.get_canvas_transform().affine_inverse() * point


## From fractions of the screen to canvas coordinates.
func to_canvas(fraction: Vector2) -> Vector2:
	return _screen_to_canvas() * fraction


func to_fraction(position: Vector2) -> Vector2:
	return _screen_to_canvas().affine_inverse() * position


func _screen_to_canvas() -> Transform2D:
	var window := get_window()
	var screen := _screen_rect()
	var to_window := Transform2D(0, screen.size, 0, screen.position - window.position)
	return window.get_final_transform().affine_inverse() * to_window


## With no screen, as when headless, the window stands for it.
func _screen_rect() -> Rect2i:
	var window := get_window()
	var size := DisplayServer.screen_get_size(window.current_screen)
	if size.x <= 0:
		return Rect2i(window.position, window.size)
	return Rect2i(DisplayServer.screen_get_position(window.current_screen), size)


func _hear_tracker() -> void:
	var messages := _link.receive()
	var elapsed_ms := Time.get_ticks_msec() - _processed_ms  # the frame's own delta follows Engine.time_scale
	_processed_ms += elapsed_ms
	if elapsed_ms > STALL_MS:
		_state.skip_to_present()
		messages.assign(messages.filter(func(words): return words[0] != "frame"))
	var delta := minf(elapsed_ms / 1000.0, 0.1)
	_state.update(messages, delta)
	_link.has_tracker = _state.is_heard or _launcher.trouble != ""
	_launcher.update(delta, _state)
	var has_no_camera := _launcher.trouble != "" or _state.state in TrackerState.CAMERA_FAULTS
	var has_picture := _state.is_heard and _state.state in TrackerState.TRACKING
	by_mouse = Settings.value("mouse_fallback") and (has_no_camera or (by_mouse and not has_picture))
	if _state.is_heard and _screen != get_window().current_screen:
		_claim_screen()


func _greet() -> void:
	_screen = -1
	if _sequences:
		_send_sequences()
	for command in _unsent:
		_link.send(command[0], command[1])
	_unsent.clear()


func _claim_screen() -> void:
	_screen = get_window().current_screen
	var centre := Vector2(_screen_rect().get_center())
	if OS.get_name() in ["Windows", "macOS"]:  # they count from the primary screen, and Godot from the top left one
		centre = (centre - Vector2(DisplayServer.screen_get_position(DisplayServer.get_primary_screen())))
		centre /= DisplayServer.screen_get_max_scale()
	if DisplayServer.get_screen_count() > 0:
		_link.send("use_monitor", [roundi(centre.x), roundi(centre.y)])


func _send_sequences() -> void:
	_link.send("command", [JSON.stringify({"command": "configure", "gestures": {"sequences": _sequences}})])


## It is kept until a tracker is there.
func _send(command: String, values := []) -> void:
	if _link and _state.is_heard:
		_link.send(command, values)
	elif not by_mouse:
		_unsent.append([command, values])


func _on_gesture(gesture: String, phase: String) -> void:
	if is_held(gesture) if phase == "end" else _is_listening:
		_actions.take(gesture, phase)
		(gesture_ended if phase == "end" else gesture_started).emit(gesture)


func _on_refused(cause: String) -> void:
	push_warning("gazeinput: " + cause)
	refused.emit(cause)
