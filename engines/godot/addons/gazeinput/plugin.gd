@tool
extends EditorPlugin

const Settings = preload("settings.gd")


func _enable_plugin() -> void:
	add_autoload_singleton("GazeInput", "res://addons/gazeinput/gaze_input.gd")


func _disable_plugin() -> void:
	remove_autoload_singleton("GazeInput")


func _enter_tree() -> void:
	Settings.show_in_editor()
