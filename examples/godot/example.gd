# A ring follows the gaze and grows while an eye is shut.
extends Node2D

onready var gaze = $GazeInput
var dot := Vector2(-1, -1)


func _ready():
	gaze.connect("gesture_started", self, "_on_gesture", ["started"])
	gaze.connect("gesture_ended", self, "_on_gesture", ["ended"])
	gaze.connect("calibration_changed", self, "_on_calibration")


func _process(_delta):
	update()


func _draw():
	if dot.x >= 0:
		draw_circle(gaze.to_window(dot), 10, Color.white)
	elif gaze.active:
		var scoped = gaze.is_held("wink_left") or gaze.is_held("wink_right")
		draw_arc(gaze.to_window(gaze.point), 160 if scoped else 50, 0, TAU, 64, Color.gold, 4)


func _unhandled_key_input(event):
	match event.scancode if event.pressed else 0:
		KEY_C:
			gaze.calibrate()
		KEY_9:
			gaze.calibrate(9)
		KEY_ESCAPE:
			get_tree().quit()


func _on_gesture(gesture, what):
	print(gesture, " ", what)


func _on_calibration(_step, phase, cue, fraction, target):
	dot = target
	var running = "Look at the %s: %d%%" % ["lens" if target.x < 0 else "dot", 100 * fraction]
	$Label.text = [running, "Calibrated", "Not calibrated (cue %d)" % cue][phase]
	if phase != gaze.Phase.RUNNING:
		print($Label.text)
