import Pantry.Orders
