tool
extends EditorPlugin


func _enter_tree():
	add_custom_type("GazeInput", "Node", preload("gaze_input.gd"), null)


func _exit_tree():
	remove_custom_type("GazeInput")
