"""Where the networks come from: conversion, rendering and training."""
