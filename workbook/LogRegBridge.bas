Attribute VB_Name = "LogRegBridge"
' Carries a formula's cells to Python and its result back. It holds no statistics.
Option Explicit
Option Private Module

' Ranges at least this tall lose their unused rows.
Private Const TALL As Long = 65536
' Once Python has failed to start, the other formulas of that recalculation do not try again.
Private Const QUIET_SECONDS As Double = 5

Public LogRegConnecting As Boolean
' Part of Python's command line, so that a new server never has a dead one's identity.
Public LogRegAttempt As Long
Private server As Object
Private lastFailure As String
Private failedAt As Date

Public Function LogRegCall(ByVal functionName As String, ByVal arguments As Variant, ByVal options As Variant) As Variant
#If Mac Then
    LogRegCall = Failure("Excel for Mac cannot run Python formulas. The chart button and the report work here, and the formulas work in LibreOffice Calc.")
#Else
    Dim values As Variant
    Dim result As Variant
    Dim answered As Boolean
    On Error GoTo failed
    values = Packed(arguments, options)
    ' A server that we kept may have died since, so a new one gets a second try.
    If Not server Is Nothing Then answered = Asked(functionName, values, result)
    If Not answered And Abs(Now - failedAt) * 86400 >= QUIET_SECONDS Then
        If Connected() Then answered = Asked(functionName, values, result)
        If Not answered Then failedAt = Now
    End If
    If answered Then
        LogRegCall = WithRealErrors(result)
    Else
        LogRegCall = Failure("Python did not answer. Run xl-logreg doctor in a terminal. " & lastFailure)
    End If
    Exit Function
failed:
    LogRegCall = Failure(Err.Description)
#End If
End Function

Private Function Connected() As Boolean
    On Error GoTo failed
    LogRegConnecting = True
    Set server = XLPy()
    LogRegConnecting = False
    Connected = True
    Exit Function
failed:
    LogRegConnecting = False
    lastFailure = LastLine(Err.Description)
End Function

Private Function Asked(ByVal functionName As String, ByRef values As Variant, ByRef result As Variant) As Boolean
    On Error GoTo failed
    result = server.CallUDF("xl_logreg.udfs", functionName, values)
    Asked = True
    Exit Function
failed:
    lastFailure = LastLine(Err.Description)
    Disconnect
End Function

Private Sub Disconnect()
    On Error Resume Next
    Set server = Nothing
    LogRegConnecting = True
    KillPy
    LogRegConnecting = False
    LogRegAttempt = LogRegAttempt + 1
End Sub

' The last line of a traceback names the cause.
Private Function LastLine(ByVal text As String) As String
    Dim part As Variant
    For Each part In Split(Replace(text, vbCr, ""), vbLf)
        If Trim$(part) <> "" Then LastLine = Trim$(part)
    Next part
End Function

Private Function Failure(ByVal message As String) As Variant
    Failure = Array(CVErr(2015), Left$(message, 255))
End Function

' Values in place of Ranges, which Python would have to read back one call at a time.
Private Function Packed(ByRef arguments As Variant, ByRef options As Variant) As Variant
    Dim values() As Variant
    Dim count As Long
    Dim unused As Long
    Dim i As Long
    count = UBound(arguments) + 1
    unused = UnusedRows(options, UnusedRows(arguments, 2147483647))
    ReDim values(0 To count + UBound(options))
    For i = 0 To UBound(arguments)
        If Not IsMissing(arguments(i)) Then values(i) = ValueOf(arguments(i), unused)
    Next i
    For i = 0 To UBound(options)
        If Not IsMissing(options(i)) Then values(count + i) = ValueOf(options(i), unused)
    Next i
    Packed = values
End Function

' Every tall range loses the same number of rows, so equal heights stay equal and no others become so.
Private Function UnusedRows(ByRef items As Variant, ByVal fewest As Long) As Long
    Dim area As Range
    Dim used As Range
    Dim spare As Long
    Dim i As Long
    For i = 0 To UBound(items)
        If TypeName(items(i)) = "Range" Then
            Set area = items(i)
            If area.Rows.Count >= TALL Then
                Set used = area.Worksheet.UsedRange
                spare = area.Row + area.Rows.Count - used.Row - used.Rows.Count
                If spare > area.Rows.Count - 1 Then spare = area.Rows.Count - 1
                If spare < 0 Then spare = 0
                If spare < fewest Then fewest = spare
            End If
        End If
    Next i
    UnusedRows = fewest
End Function

Private Function ValueOf(ByRef item As Variant, ByVal unused As Long) As Variant
    Dim area As Range
    If TypeName(item) = "Range" Then
        Set area = item
        ' Value2 would give the first area alone, without a word.
        If area.Areas.Count > 1 Then Err.Raise 5, , "A range has several separate parts. Select one block, and pick from it with the option ""columns""."
        If area.Rows.Count >= TALL Then Set area = area.Resize(area.Rows.Count - unused)
        ValueOf = area.Value2
    Else
        ValueOf = item
    End If
End Function

' Python cannot return an Excel error, so it sends the error's text.
Private Function WithRealErrors(ByRef result As Variant) As Variant
    Dim i As Long
    Dim j As Long
    If Not IsArray(result) Then
        If VarType(result) = vbString Then result = RealValue(result)
    ElseIf IsFlat(result) Then
        For i = LBound(result) To UBound(result)
            If VarType(result(i)) = vbString Then result(i) = RealValue(result(i))
        Next i
    Else
        For j = LBound(result, 2) To UBound(result, 2)
            For i = LBound(result, 1) To UBound(result, 1)
                If VarType(result(i, j)) = vbString Then result(i, j) = RealValue(result(i, j))
            Next i
        Next j
    End If
    WithRealErrors = result
End Function

Private Function RealValue(ByVal text As String) As Variant
    Select Case text
        Case "#VALUE!": RealValue = CVErr(2015)
        Case "#N/A": RealValue = CVErr(2042)
        Case Else: RealValue = text
    End Select
End Function

Private Function IsFlat(ByRef result As Variant) As Boolean
    On Error GoTo flat
    IsFlat = UBound(result, 2) < 0
    Exit Function
flat:
    IsFlat = True
End Function
