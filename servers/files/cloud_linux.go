package files

func onlyInCloud(folder, string) bool { return false }
