extends Node2D
## Run by test_godot.py. It prints what a game would notice, and runs each line that is appended to the file `orders`.

var _done := 0


func _ready() -> void:
	process_mode = PROCESS_MODE_ALWAYS
	GazeInput.gesture_started.connect(func(gesture): print(gesture, " started"))
	GazeInput.gesture_ended.connect(func(gesture): print(gesture, " ended"))
	GazeInput.refused.connect(func(cause): print("refused: ", cause))


func _input(event: InputEvent) -> void:
	if event is InputEventAction:
		print(event.action, " pressed" if event.pressed else " released")


func _physics_process(_delta: float) -> void:
	if InputMap.has_action("go") and Input.is_action_just_pressed("go"):
		print("physics saw go")


func _process(_delta: float) -> void:
	var orders := FileAccess.get_file_as_string("res://orders").split("\n")
	for index in range(_done, orders.size() - 1):
		_done += 1
		var expression := Expression.new()
		expression.parse(orders[index], ["GazeInput", "OS", "Input"])
		print("answer %d %s" % [index, JSON.stringify(expression.execute([GazeInput, OS, Input], self))])


func calibrate(step: String) -> void:
	_report_calibration.call_deferred(step)


func _report_calibration(step: String) -> void:
	print("calibrated: [%s]" % await GazeInput.calibrate(step))
