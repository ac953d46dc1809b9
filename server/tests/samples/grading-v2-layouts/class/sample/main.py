print("Hi, PyCharm")
